/* Work whose cost is known: it is measured in the thread's own CPU time, so a busy machine does not
 * change the right answer. */
#pragma once

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

/* After a call, keeps the compiler from turning it into a jump. */
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

static inline double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

enum {
    FEWEST_TURNS = 20000,
    WORK_LOG_ENTRIES = 65536,
};

/* A virtual machine that stalls charges the pause to the running thread, so work can take longer
 * than planned. What the clock showed goes into the file $WORK_LOG, for support/harness.h. */
typedef struct {
    char function[48];
    double planned;
    double taken;
} WorkLogEntry;

typedef struct {
    unsigned count;
    WorkLogEntry entries[WORK_LOG_ENTRIES];
} WorkLog;

static WorkLog *work_log;

/* Mapped at the start, so that logging needs no system call, descriptor or stack. The bare calls
 * keep the file out of a recording of file I/O. */
__attribute__((constructor, no_instrument_function)) static void map_work_log(void)
{
    const char *path = getenv("WORK_LOG");
    long file = path != NULL ? syscall(SYS_openat, AT_FDCWD, path, O_RDWR) : -1;
    if (file < 0)
        return;

    void *memory = mmap(NULL, sizeof(WorkLog), PROT_READ | PROT_WRITE, MAP_SHARED, (int)file, 0);
    work_log = memory != MAP_FAILED ? (WorkLog *)memory : NULL;
    syscall(SYS_close, file);
}

__attribute__((no_instrument_function)) static inline void log_work(const char *function,
                                                                    double planned, double taken)
{
    if (work_log == NULL)
        return;
    unsigned index = __atomic_fetch_add(&work_log->count, 1, __ATOMIC_RELAXED);
    if (index >= WORK_LOG_ENTRIES)
        return;

    WorkLogEntry *entry = &work_log->entries[index];
    for (size_t i = 0; i + 1 < sizeof entry->function && function[i] != '\0'; i++)
        entry->function[i] = function[i];
    entry->planned = planned;
    entry->taken = taken;
}

typedef struct {
    const char *function;
    double planned;
    double taken;
    double read_at;
    long turns; /* Before the clock is read again. */
} Work;

/* Each reading of the CPU clock lets a crowded scheduler switch threads between two ticks, which
 * hides them from the sampler. So a good part of the rest is done between readings. */
static inline int work_goes_on(Work *work)
{
    double now = cpu_seconds();
    double taken = work->turns > 0 ? now - work->read_at : 0;
    work->taken += taken;
    work->read_at = now;

    double left = work->planned - work->taken;
    if (left <= 0) {
        log_work(work->function, work->planned, work->taken);
        return 0;
    }

    double turns = taken > 0 ? (double)work->turns * left / taken / 3 : 0;
    work->turns = turns > FEWEST_TURNS ? (long)turns : FEWEST_TURNS;
    return 1;
}

/* A macro, so that the time goes to the function and line that use it. */
#define WORK_FOR(seconds)                                                                          \
    for (Work work = {__func__, (seconds), 0, 0, 0}; work_goes_on(&work);)                         \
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
