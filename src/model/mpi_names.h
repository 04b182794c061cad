/* Knows the files and routines of Open MPI, MPICH, Intel MPI and their descendants by name. */
#pragma once

#include <glib.h>

/* Stands for MPI's code where no call is on the stack. Scripts see it, so it is not translated. */
#define MPI_LIBRARY_ROUTINE "[MPI library]"

gboolean mpi_is_library(const char *file_name);

/* A library that MPI communicates through, and that other software uses too. */
gboolean mpi_is_transport(const char *file_name);

/* The C name of the call that a routine of MPI's implements: "MPI_Comm_rank" for PMPI_Comm_rank,
 * mpi_comm_rank_f08 or ompi_comm_rank_f. NULL for any other routine. */
char *mpi_call_name(const char *routine);

/* For a routine outside MPI's libraries: whether it is MPI's all the same, because MPI is linked
 * statically or a tool wraps the call. Though MPI reserves the prefix, users do name their own
 * routines as mpi_exchange, and those are not. */
gboolean mpi_owns_routine(const char *routine, const char *source_file);
