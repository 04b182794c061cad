/* A fixed amount of work of one kind, to be measured with and without the collector. */

#include "programs/work.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

static void *do_nothing(void *unused)
{
    return NULL;
}

static void *nap(void *unused)
{
    usleep(1);
    return NULL;
}

static void run_threads_in_turn(void *(*routine)(void *))
{
    for (int i = 0; i < 50000; i++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, routine, NULL) == 0);
        pthread_join(thread, NULL);
    }
}

static void has_brief_threads(void)
{
    run_threads_in_turn(do_nothing);
}

static void has_napping_threads(void)
{
    run_threads_in_turn(nap);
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

/* Prints its peak in KiB. */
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
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"brief-threads", has_brief_threads},
        {"napping-threads", has_napping_threads},
        {"deep", works_deep},
        {"day", works_a_thousandth_of_a_day},
        {"threads", has_many_threads},
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
