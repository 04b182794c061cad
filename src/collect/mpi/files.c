#include "collect/mpi/files.h"

#include "collect/mpi/handle_map.h"

static HandleMap files = {sizeof(Communicator)};

void files_add(MPI_File file, MPI_Comm comm)
{
    Communicator members = communicators_count_child(comm);
    handle_map_set(&files, HANDLE_KEY(file), &members);
}

Communicator files_find(MPI_File file)
{
    Communicator members = {0};
    handle_map_get(&files, HANDLE_KEY(file), &members);
    return members;
}

Communicator files_remove(MPI_File file)
{
    Communicator members = {0};
    handle_map_take(&files, HANDLE_KEY(file), &members);
    return members;
}
