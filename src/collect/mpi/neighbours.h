/* A process's neighbours in a communicator that has a topology. */
#pragma once

#include "collect/mpi/call.h"

/* Every other process that it sends to or receives from, once. NULL if that is not known. */
const Group *neighbours_find(MPI_Comm comm);

/* The sum over those that it sends to. */
uint64_t size_to_neighbours(MPI_Comm comm, const Blocks *blocks);
