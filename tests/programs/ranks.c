/* An MPI program in which the last rank works three times as long as the others, unless it is told
 * to be "even". */

#include "work.h"

#include <mpi.h>

static NOINLINE void unwanted(void)
{
    WORK_FOR(0.05);
}

static NOINLINE void heavy(int parts)
{
    WORK_FOR(0.3 * parts);
}

static NOINLINE void light(void)
{
    WORK_FOR(0.1);
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    unwanted();
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    heavy(rank == size - 1 && argc == 1 ? 3 : 1);
    light();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    unwanted();
    return EXIT_SUCCESS;
}
