/* Knows each window's members, and who needs whom in the epochs between some of them. */
#pragma once

#include "collect/mpi/call.h"

void windows_add(MPI_Win handle, MPI_Comm comm);

/* Both return its members, without peers if it is not known. */
Communicator windows_find(MPI_Win handle);
Communicator windows_remove(MPI_Win handle);

/* After MPI_Win_post and MPI_Win_wait, and after MPI_Win_start and MPI_Win_complete. */
void windows_begin_exposure(Call *call, MPI_Win handle, MPI_Group origins);
void windows_end_exposure(Call *call, MPI_Win handle);
void windows_begin_access(Call *call, MPI_Win handle, MPI_Group targets);
void windows_end_access(Call *call, MPI_Win handle);
