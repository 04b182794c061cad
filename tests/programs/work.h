/* Work whose cost is known: it is measured in the thread's own CPU time, so a busy machine does not
 * change the right answer. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))

/* After a call, keeps the compiler from turning it into a jump. */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static inline double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#define LONGEST_OVERRUN_SECONDS 0.015

enum {
    FEWEST_TURNS = 20000,
};

typedef struct {
    double seconds; /* That are left. */
    double read_at;
    long turns; /* Before the clock is read again. */
} Work;

/* Each reading of the CPU clock lets a crowded scheduler switch threads between two ticks, which
 * hides them from the sampler. So a good part of the rest is done between readings. */
static inline int work_goes_on(Work *work)
{
    double now = cpu_seconds();
    double taken = work->turns > 0 ? now - work->read_at : 0;
    work->seconds -= taken;
    work->read_at = now;

    /* For shell_until_steady(). */
    const char *mark = work->seconds < -LONGEST_OVERRUN_SECONDS ? getenv("OVERRUN_MARK") : NULL;
    if (mark != NULL)
        mkdir(mark, S_IRWXU);

    double turns = taken > 0 ? (double)work->turns * work->seconds / taken / 3 : 0;
    work->turns = turns > FEWEST_TURNS ? (long)turns : FEWEST_TURNS;
    return work->seconds > 0;
}

/* A macro, so that the time goes to the function and line that use it. */
#define WORK_FOR(seconds)                                                                          \
    for (Work work = {(seconds), 0, 0}; work_goes_on(&work);)                                      \
        for (long turn = work.turns; turn > 0; turn--)                                             \
    __asm__ volatile("nop")

#define REQUIRE(condition) require_at(condition, #condition, __LINE__)

static inline void require_at(int holds, const char *condition, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: not so: %s\n", line, condition);
        exit(EXIT_FAILURE);
    }
}

typedef struct {
    const char *name;
    void (*run)(void);
} Scenario;

/* The list ends with one that has no name. */
static inline int run_scenario(const Scenario *scenarios, int argc, char **argv)
{
    for (; argc > 1 && scenarios->name != NULL; scenarios++) {
        if (strcmp(scenarios->name, argv[1]) == 0) {
            scenarios->run();
            return EXIT_SUCCESS;
        }
    }
    fputs("no such scenario\n", stderr);
    return EXIT_FAILURE;
}
