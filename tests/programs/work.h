/* Work whose cost is known: it is measured in the thread's own CPU time, so a busy machine does not
 * change the right answer. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

/* A macro, so that the time goes to the function and line that use it. */
#define WORK_FOR(seconds)                                                                          \
    for (double until = cpu_seconds() + (seconds); cpu_seconds() < until;)                         \
        for (int turn = 0; turn < 400000; turn++)                                                  \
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
