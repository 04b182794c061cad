/* Records a process's part in collective operations: blocking, opened or prepared, as the call
 * says. */
#pragma once

#include "collect/mpi/call.h"

/* `root` is -1 if there is none. */
void call_join(Call *call, MPI_Comm comm, CapturePattern pattern, int root, uint64_t bytes);
void call_join_neighbours(Call *call, MPI_Comm comm, uint64_t bytes);

/* For the members of a window or a file too. It does nothing if they are not known. */
void call_join_loosely(Call *call, Communicator members, uint64_t bytes);

/* Data that moves without a partner's call, recorded as an operation with one member. */
void call_move_alone(Call *call, uint64_t bytes);
