/* MPI calls that take next to no time, so that what is left is the tracer's.
 *
 *     calls KIND COUNT
 *
 * makes about COUNT calls in each rank, and prints the CPU time of one in nanoseconds. */

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BATCH = 50,
};

static int next;
static int previous;

/* Each returns the number of calls that it made. */
static int send_and_receive(void)
{
    double value = 0;
    for (int i = 0; i < BATCH; i++)
        MPI_Send(&value, 1, MPI_DOUBLE, next, i, MPI_COMM_WORLD);
    for (int i = 0; i < BATCH; i++)
        MPI_Recv(&value, 1, MPI_DOUBLE, previous, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return 2 * BATCH;
}

static int use_requests(void)
{
    double values[2] = {0};
    MPI_Request requests[2];
    MPI_Status statuses[2];

    MPI_Irecv(&values[0], 1, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&values[1], 1, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
    return 3;
}

static int reduce(void)
{
    double value = 0;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return 1;
}

/* Of the whole process, so that the thread which writes the trace counts too. */
static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;

    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;

    int (*make_calls)(void) = strcmp(argv[1], "blocking") == 0   ? send_and_receive
                              : strcmp(argv[1], "requests") == 0 ? use_requests
                                                                 : reduce;
    long wanted = strtol(argv[2], NULL, 10);
    long made = 0;
    double start = cpu_nanoseconds();
    while (made < wanted)
        made += make_calls();

    if (rank == 0)
        printf("%.1f\n", (cpu_nanoseconds() - start) / (double)made);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
