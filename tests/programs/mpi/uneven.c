/* Rank 0 works while the others wait in MPI_Allreduce. Then all reduce with a slow operation of
 * their own. Each rank prints the CPU time of its wait. */

#include "programs/work.h"

#include <mpi.h>

/* MPI reserves the prefix, and real programs use it all the same. */
static NOINLINE void mpi_solve(void)
{
    WORK_FOR(0.4);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the type. */
static void slow_sum(void *in, void *out, int *count, MPI_Datatype *type)
{
    WORK_FOR(0.1);
    *(double *)out += *(double *)in;
}

int main(int argc, char **argv)
{
    int rank = 0;
    double own = 1;
    double sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (rank == 0)
        mpi_solve();
    double start = cpu_seconds();
    MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); /* The wait. */
    printf("%f\n", cpu_seconds() - start);

    MPI_Op operation;
    MPI_Op_create(slow_sum, 1, &operation);
    MPI_Reduce(&own, &sum, 1, MPI_DOUBLE, operation, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
