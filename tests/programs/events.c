/* Causes events whose number is known: page faults, and a counter of its own that PAPI can watch.
 */

#include "work.h"

#include <pthread.h>
#include <sde_lib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGES = 30000,
    PAGE_SIZE = 4096,
    STEPS = 30000,
};

static void *counter;

static NOINLINE void *touch(void *unused)
{
    volatile char *pages = mmap(NULL, (size_t)PAGES * PAGE_SIZE, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)pages, (size_t)PAGES * PAGE_SIZE, MADV_NOHUGEPAGE);
    for (size_t page = 0; page < PAGES; page++)
        pages[page * PAGE_SIZE] = 1;
    return NULL;
}

static NOINLINE void compute(void)
{
    WORK_FOR(0.3);
}

/* Prints what the kernel has counted. */
static void faults(void)
{
    pthread_t thread;
    struct rusage usage;
    compute();
    touch(NULL);
    REQUIRE(pthread_create(&thread, NULL, touch, NULL) == 0);
    pthread_join(thread, NULL);

    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_minflt + usage.ru_majflt);
}

static void faults_in_child(void)
{
    if (fork() == 0) {
        closefrom(3);
        touch(NULL);
        execlp("true", "true", NULL);
    }
    int status = 0;
    REQUIRE(wait(&status) > 0 && status == 0);
}

static NOINLINE void count_often(void)
{
    for (int i = 0; i < 3 * STEPS; i++)
        papi_sde_inc_counter(counter, 1);
}

static NOINLINE void *count_seldom(void *unused)
{
    for (int i = 0; i < STEPS; i++)
        papi_sde_inc_counter(counter, 1);
    return NULL;
}

static void steps(void)
{
    papi_sde_create_counter(papi_sde_init("SOLVER"), "STEPS", PAPI_SDE_DELTA, &counter);
    count_often();
    count_seldom(NULL);
}

static NOINLINE void count_while_working(long long steps_at_once)
{
    for (int i = 0; i < 100; i++) {
        WORK_FOR(0.004);
        papi_sde_inc_counter(counter, steps_at_once);
    }
}

static NOINLINE void dense_phase(void)
{
    count_while_working(3 * STEPS / 100);
    KEEP_FRAME();
}

static NOINLINE void sparse_phase(void)
{
    count_while_working(STEPS / 100);
    KEEP_FRAME();
}

/* Equal in time, and 3:1 in steps. */
static void phases(void)
{
    papi_sde_create_counter(papi_sde_init("SOLVER"), "STEPS", PAPI_SDE_DELTA, &counter);
    dense_phase();
    sparse_phase();
    compute();
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"faults", faults}, {"child", faults_in_child}, {"steps", steps}, {"phases", phases}, {0}};
    return run_scenario(scenarios, argc, argv);
}
