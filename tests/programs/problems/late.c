/* Rank 0 computes before each message, and rank 1 only waits for it. */

#include "../work.h"

#include <mpi.h>

static NOINLINE void prepare(void)
{
    WORK_FOR(0.15); /* The responsible line. */
}

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    for (int step = 0; step < 5; step++) {
        if (rank == 0) {
            prepare();
            MPI_Send(&step, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(&(int){0}, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
    return MPI_Finalize();
}
