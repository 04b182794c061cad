/* remedies NAME [mended]: a program with one fault that is not in a loop's instructions, with or
 * without the advice applied. Prints the peak memory in KiB and the elapsed milliseconds. */

#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    RECORDS = 200000,
    STEPS = 10,
    ALLOCATIONS = 15000000,
    SCRATCH_SIZE = 2048,
    LEAKING_STEPS = 200,
    LEAKED_SIZE = 1 << 20,
    UNIT_MILLISECONDS = 20,
    LARGE_MESSAGE = 1 << 20,
    TINY_MESSAGES = 50000,
};

static int rank;
static char buffer[LARGE_MESSAGE];

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

/* It ends by the clock, as it would with a core to itself. */
static void work(double units)
{
    double end = milliseconds() + units * UNIT_MILLISECONDS;
    while (milliseconds() < end)
        continue;
}

static void small_writes(bool is_mended)
{
    FILE *file = fopen("records", "w");
    for (int i = 0; i < RECORDS; i++) {
        fprintf(file, "%7d\n", i);
        if (!is_mended)
            fflush(file);
    }
    fclose(file);
}

static void small_reads(bool is_mended)
{
    int file = open("records", O_RDONLY);
    while (read(file, buffer, is_mended ? sizeof buffer : strlen("1234567\n")) > 0)
        continue;
    close(file);
}

static void imbalance(bool is_mended)
{
    omp_set_schedule(is_mended ? omp_sched_dynamic : omp_sched_static, 0);
#pragma omp parallel for schedule(runtime) num_threads(2)
    for (int i = 0; i < 2 * STEPS; i++)
        work(i < STEPS ? 3 : 0.5);
}

static void serial(bool is_mended)
{
#pragma omp parallel num_threads(2)
    work(1);
    if (!is_mended) {
        work(4 * STEPS);
        return;
    }
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 4 * STEPS; i++)
        work(1);
}

static void lock(bool is_mended)
{
    static pthread_mutex_t results = PTHREAD_MUTEX_INITIALIZER;

#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 4 * STEPS; i++) {
        work(is_mended ? 1 : 0);
        pthread_mutex_lock(&results);
        work(is_mended ? 0 : 1);
        pthread_mutex_unlock(&results);
    }
}

static void allocation_churn(bool is_mended)
{
    char *volatile scratch = malloc(SCRATCH_SIZE);

    for (int i = 0; i < ALLOCATIONS; i++) {
        if (!is_mended) {
            free(scratch);
            scratch = malloc(SCRATCH_SIZE);
        }
        memset(scratch, i, SCRATCH_SIZE);
    }
    free(scratch);
}

static void leak(bool is_mended)
{
    static char *volatile block;

    for (int step = 0; step < LEAKING_STEPS; step++) {
        block = malloc(LEAKED_SIZE);
        memset(block, 1, LEAKED_SIZE);
        work(1);
        if (is_mended)
            free(block);
    }
}

static void uneven_ranks(bool is_mended)
{
    for (int step = 0; step < 3 * STEPS; step++) {
        work(is_mended ? 2 : 1 + 2 * rank);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

/* The sender's work is not needed for the message, and the receiver's needs it. */
static void late_sender(bool is_mended)
{
    for (int step = 0; step < STEPS; step++) {
        if (rank == 0) {
            work(is_mended ? 0 : 2);
            MPI_Send(buffer, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
            work(is_mended ? 2 : 0);
        } else {
            MPI_Recv(buffer, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            work(2);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void late_receiver(bool is_mended)
{
    for (int step = 0; step < STEPS; step++) {
        if (rank == 0) {
            MPI_Send(buffer, LARGE_MESSAGE, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
            work(2);
        } else {
            work(is_mended ? 0 : 2);
            MPI_Recv(buffer, LARGE_MESSAGE, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            work(is_mended ? 2 : 0);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void collective_wait(bool is_mended)
{
    for (int step = 0; step < STEPS; step++) {
        work(is_mended ? 2 : 1 + 2 * rank);
        MPI_Allreduce(MPI_IN_PLACE, buffer, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
}

static void tiny_messages(bool is_mended)
{
    int count = is_mended ? TINY_MESSAGES : 1;
    for (int sent = 0; sent < TINY_MESSAGES; sent += count) {
        if (rank == 0)
            MPI_Send(buffer, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(buffer, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static const struct {
    const char *name;
    void (*run)(bool is_mended);
    bool needs_ranks;
} programs[] = {
    {"small-writes", small_writes, false},
    {"small-reads", small_reads, false},
    {"imbalance", imbalance, false},
    {"serial", serial, false},
    {"lock", lock, false},
    {"allocation-churn", allocation_churn, false},
    {"leak", leak, false},
    {"uneven-ranks", uneven_ranks, true},
    {"late-sender", late_sender, true},
    {"late-receiver", late_receiver, true},
    {"collective-wait", collective_wait, true},
    {"tiny-messages", tiny_messages, true},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; i++) {
        if (strcmp(argv[1], programs[i].name) != 0)
            continue;

        if (programs[i].needs_ranks) {
            MPI_Init(&argc, &argv);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            MPI_Barrier(MPI_COMM_WORLD);
        }
        double start = milliseconds();
        programs[i].run(argc > 2);
        double elapsed = milliseconds() - start;
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        if (rank == 0)
            printf("%ld %.3f\n", usage.ru_maxrss, elapsed);
        if (programs[i].needs_ranks)
            MPI_Finalize();
        return 0;
    }
    fputs("usage: remedies NAME [mended]\n", stderr);
    return 2;
}
