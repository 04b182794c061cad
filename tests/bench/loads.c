/* A fixed amount of work of one kind, to be timed with and without the collector. It prints the
 * microseconds that it took, and those for which it was interrupted. */

#include "programs/work.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SLICES = 300000,
};

static double interrupted_microseconds;
static int sink;

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* A slice takes about a microsecond, and one that takes five times as long was interrupted.
 * Unlike the elapsed time, the sum of these delays hardly depends on the machine's speed. */
static void run_in_slices(void (*slice)(void))
{
    double usual = 1;
    double before = microseconds();

    for (int i = 0; i < SLICES; i++) {
        slice();
        double after = microseconds();
        double length = after - before;
        if (length > 5 * usual)
            interrupted_microseconds += length - usual;

        /* Follows the median. */
        usual *= length > usual ? 1.01 : 0.99;
        before = after;
    }
}

static void compute_a_little(void)
{
    for (volatile long i = 0; i < 2500; i++)
        continue;
}

/* More blocks than malloc caches for a thread, so that it would feel a lock. */
static void allocate_a_little(void)
{
    static void *volatile blocks[50];

    for (size_t i = 0; i < 50; i++)
        blocks[i] = malloc(16 + i % 2 * 64);
    for (size_t i = 0; i < 50; i++)
        free(blocks[i]);
}

static void write_a_little(void)
{
    for (int i = 0; i < 4; i++)
        REQUIRE(write(sink, "x", 1) == 1);
}

static void computes(void)
{
    run_in_slices(compute_a_little);
}

static void allocates(void)
{
    run_in_slices(allocate_a_little);
}

static void calls_the_system(void)
{
    sink = open("/dev/null", O_WRONLY);
    run_in_slices(write_a_little);
}

static void starts_processes(void)
{
    for (int i = 0; i < 100; i++) {
        pid_t child = 0;
        char *const arguments[] = {(char *)"/bin/true", NULL};
        REQUIRE(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ) == 0);
        wait(NULL);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static NOINLINE void descend(int depth, double seconds)
{
    if (depth > 0)
        descend(depth - 1, seconds);
    else
        WORK_FOR(seconds);
    KEEP_FRAME();
}

static void works_deep(void)
{
    descend(24, 8);
}

static void works_a_thousandth_of_a_day(void)
{
    descend(24, 86.4);
}

static void *work_in_thread(void *barrier)
{
    descend(24, 0.1);
    pthread_barrier_wait(barrier);
    return NULL;
}

/* Prints its peak in KiB instead. */
static void has_many_threads(void)
{
    enum {
        THREADS = 64
    };
    pthread_t threads[THREADS];
    pthread_barrier_t barrier;
    struct rusage usage;

    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work_in_thread, &barrier) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"compute", computes},         {"malloc", allocates},
        {"syscall", calls_the_system}, {"children", starts_processes},
        {"deep", works_deep},          {"day", works_a_thousandth_of_a_day},
        {"threads", has_many_threads}, {0},
    };

    double start = microseconds();
    int status = run_scenario(scenarios, argc, argv);
    printf("%.0f %.0f\n", microseconds() - start, interrupted_microseconds);
    return status;
}
