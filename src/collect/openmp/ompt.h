/* What our wrappers tell the listener to OpenMP's tool interface. */
#pragma once

/* The interface gives only the return address of a fork, which after a tail call lies in another
 * function. The arguments are for the thread's next fork, and are those of openmp_fork(). */
void ompt_announce_fork(const void *body, const void *frame);
