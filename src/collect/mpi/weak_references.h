/* Keeps this library from showing a program functions that its MPI lacks.
 *
 * A program that runs with several MPIs, as mpi4py does, refers to newer functions weakly, and does
 * without those that are null. Since this library exports them all, none would be. */
#pragma once

/* Makes null each weak reference that is bound to an entry with no MPI function behind it. It is
 * quick unless something has been loaded since the last time. */
void weak_references_correct(void);
