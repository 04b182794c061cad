/* Programs that keep time with the kernel's tick, or that run between two ticks. Each prints the
 * CPU time of its stages. */

#include "work.h"

#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>

enum {
    STAGE_COUNT = 4,
    STAGE_NS = 900000,
};

static long long now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

#define SPIN_UNTIL(end_ns)                                                                         \
    while (now_ns() < (end_ns))                                                                    \
        for (int turn = 0; turn < 2000; turn++)                                                    \
    __asm__ volatile("nop")

/* Each has a constant of its own, so that the compiler does not merge them. */
#define DEFINE_STAGE(name, number)                                                                 \
    static NOINLINE void name(long long end_ns)                                                    \
    {                                                                                              \
        SPIN_UNTIL(end_ns + (number));                                                             \
    }

DEFINE_STAGE(first_stage, 1)
DEFINE_STAGE(second_stage, 2)
DEFINE_STAGE(third_stage, 3)
DEFINE_STAGE(fourth_stage, 4)

static NOINLINE void read_zeros(long long end_ns)
{
    static char block[1 << 20];
    int zeros = open("/dev/zero", O_RDONLY);
    while (now_ns() < end_ns)
        REQUIRE(read(zeros, block, sizeof block) > 0);
    close(zeros);
}

static void (*stages[STAGE_COUNT])(long long) = {first_stage, second_stage, third_stage,
                                                 fourth_stage};
static double spent[STAGE_COUNT];

static void run_stage(int index, long long end_ns)
{
    double start = cpu_seconds();
    stages[index](end_ns);
    spent[index] += cpu_seconds() - start;
}

static void print_spent(void)
{
    for (int i = 0; i < STAGE_COUNT; i++)
        printf("%f\n", spent[i]);
}

static double spent_in_all(void)
{
    return spent[0] + spent[1] + spent[2] + spent[3];
}

static void sleep_every(long long period_ns)
{
    for (long long next_ns = now_ns(); spent_in_all() < 1.5;) {
        for (int i = 0; i < STAGE_COUNT; i++)
            run_stage(i, now_ns() + STAGE_NS);
        next_ns += period_ns;
        struct timespec next = {next_ns / 1000000000, next_ns % 1000000000};
        REQUIRE(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &next, NULL) == 0);
    }
    print_spent();
}

static void sleeps(void)
{
    sleep_every(8000000);
}

/* In step with any tick from 100 to 1,000 Hz. */
static void sleeps_at_50_hz(void)
{
    sleep_every(20000000);
}

static void sleeps_and_reads(void)
{
    stages[1] = read_zeros;
    sleeps();
}

/* It never sleeps, and the clock says which stage is due. */
static void spins(void)
{
    while (spent_in_all() < 1.5) {
        long long millisecond = now_ns() / 1000000;
        run_stage((int)(millisecond % STAGE_COUNT), (millisecond + 1) * 1000000);
    }
    print_spent();
}

static void *run_stages(void *unused)
{
    for (int i = 0; i < STAGE_COUNT; i++)
        run_stage(i, now_ns() + 250000);
    return NULL;
}

static void run_thread(void *(*routine)(void *))
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, routine, NULL) == 0);
    pthread_join(thread, NULL);
}

static void short_threads(void)
{
    while (spent_in_all() < 1.5)
        run_thread(run_stages);
    print_spent();
}

static void *do_nothing(void *unused)
{
    return NULL;
}

static void *run_sleeps(void *unused)
{
    sleeps();
    return NULL;
}

static void short_threads_among_brief_ones(void)
{
    while (spent_in_all() < 1.5) {
        for (int i = 0; i < 20; i++)
            run_thread(do_nothing);
        run_thread(run_stages);
    }
    print_spent();
}

static void lasting_thread_after_brief_ones(void)
{
    for (int i = 0; i < 200; i++)
        run_thread(do_nothing);
    run_thread(run_sleeps);
}

static NOINLINE void touch_fresh_pages(long long unused)
{
    const size_t size = 8 << 20;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    madvise(pages, size, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < size; i += 4096)
        pages[i] = 1;
    REQUIRE(munmap(pages, size) == 0);
}

static NOINLINE void count_turns(long long unused)
{
    for (int turn = 0; turn < 5000000; turn++)
        __asm__ volatile("nop");
}

/* It computes until its samples have grown rarer, and then spends much time in the kernel. */
static void faults_late(void)
{
    WORK_FOR(2.5);
    stages[0] = count_turns;
    stages[1] = touch_fresh_pages;
    while (spent_in_all() < 2) {
        run_stage(0, 0);
        run_stage(1, 0);
    }
    print_spent();
}

/* A sample is often due just as it enters the kernel. */
static void polls(void)
{
    for (int i = 0; i < 4000; i++) {
        first_stage(now_ns() + 100000);
        REQUIRE(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 20000}, NULL) == 0);
    }
}

int main(int argc, char **argv)
{
    static const Scenario scenarios[] = {
        {"sleeps", sleeps},
        {"sleeps-at-50-hz", sleeps_at_50_hz},
        {"sleeps-and-reads", sleeps_and_reads},
        {"spins", spins},
        {"short-threads", short_threads},
        {"mixed-threads", short_threads_among_brief_ones},
        {"lasting-thread", lasting_thread_after_brief_ones},
        {"faults-late", faults_late},
        {"polls", polls},
        {0},
    };
    return run_scenario(scenarios, argc, argv);
}
