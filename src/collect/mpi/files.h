/* Knows who has opened each file together, and gives it a context. */
#pragma once

#include "collect/mpi/communicators.h"

void files_add(MPI_File file, MPI_Comm comm);

/* Both return its members, without peers if it is not known. */
Communicator files_find(MPI_File file);
Communicator files_remove(MPI_File file);
