#include "collect/runtime/runtime.h"

#include "capture/proc_text.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/kernel.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/scribe.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/warning.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* In microseconds. Both pauses grow with the age of the process, so that a short run still gives
 * a curve and survives a crash, while a long one makes few, large writes. */
enum {
    SHORTEST_ROUND_PAUSE = 20000,
    LONGEST_ROUND_PAUSE = 100000,
    ROUNDS_PER_AGE = 25,
    SHORTEST_FLUSH_PAUSE = 50000,
    LONGEST_FLUSH_PAUSE = 750000,
    FLUSHES_PER_AGE = 4,
};

static atomic_flag started = ATOMIC_FLAG_INIT;
static atomic_int recorded_pid;
static pthread_key_t thread_key;
static uint64_t next_flush_time;

#define FOR_EACH_COLLECTOR(hook, ...)                                                              \
    for (const Collector *const *next = library_collectors; *next != NULL; next++) {               \
        if ((*next)->hook != NULL)                                                                 \
            (*next)->hook(__VA_ARGS__);                                                            \
    }

static uint64_t clamp(uint64_t value, uint64_t lowest, uint64_t highest)
{
    if (value < lowest)
        return lowest;
    return value < highest ? value : highest;
}

/* If the last thread ends by a bare system call, libc never ends the process, and only the scribe
 * keeps it alive. The kernel then counts two threads: the dead first one, and the scribe. */
static bool only_scribe_is_left(void)
{
    char stat[PROC_TEXT_SIZE];
    kernel_read_file("/proc/self/stat", stat, sizeof stat);
    return *proc_stat_field(stat, PROC_STAT_STATE) == 'Z' &&
           proc_stat_number(stat, PROC_STAT_THREADS) == 2;
}

static uint64_t serve_collectors(Round *round)
{
    identity_read_once();
    round->time = identity_age_at(kernel_clock_ns(CLOCK_BOOTTIME));
    round->flush = round->kind != ROUND_PERIODIC || round->time >= next_flush_time;

    if (round->flush && round->kind == ROUND_PERIODIC) {
        if (next_flush_time > 0 && only_scribe_is_left()) {
            round->kind = ROUND_EXIT;
            round->exit_status = CAPTURE_UNKNOWN_STATUS;
        }
        next_flush_time = round->time + clamp(round->time / FLUSHES_PER_AGE, SHORTEST_FLUSH_PAUSE,
                                              LONGEST_FLUSH_PAUSE);
    }

    FOR_EACH_COLLECTOR(serve, round)
    return clamp(round->time / ROUNDS_PER_AGE, SHORTEST_ROUND_PAUSE, LONGEST_ROUND_PAUSE);
}

static void end_thread(void *unused)
{
    FOR_EACH_COLLECTOR(end_thread)
}

void runtime_begin_thread(void)
{
    /* Any value but NULL has the key's destructor run. */
    pthread_setspecific(thread_key, &thread_key);
    FOR_EACH_COLLECTOR(begin_thread)
}

static void begin_process(bool is_fork)
{
    int saved_errno = errno;

    atomic_store(&recorded_pid, 0);
    next_flush_time = 0;
    identity_reset(is_fork);
    scribe_init(serve_collectors);
    FOR_EACH_COLLECTOR(begin_process)

    if (scribe_start()) {
        atomic_store(&recorded_pid, kernel_pid());
        runtime_begin_thread();
        warning_print_deferred();
    } else if (!is_fork) {
        warning_print(
            (const char *[]){"cannot start a thread; this process is not recorded", NULL});
    }
    errno = saved_errno;
}

static void on_fork_in_child(void)
{
    begin_process(true);
}

static void on_process_exit(int status, void *unused)
{
    runtime_finish(status & 0xff);
}

static void on_quick_exit(void)
{
    runtime_finish(CAPTURE_UNKNOWN_STATUS);
}

void runtime_start(void)
{
    if (atomic_flag_test_and_set(&started))
        return;

    int saved_errno = errno;
    next_functions();
    settings_read();

    /* Handlers run in reverse, so one registered this early runs after every destructor. */
    if (pthread_key_create(&thread_key, end_thread) == 0 &&
        pthread_atfork(NULL, NULL, on_fork_in_child) == 0 && on_exit(on_process_exit, NULL) == 0 &&
        at_quick_exit(on_quick_exit) == 0)
        begin_process(false);
    errno = saved_errno;
}

bool runtime_is_recording(void)
{
    return atomic_load(&recorded_pid) == kernel_pid();
}

static bool stop_scribe(const Round *round)
{
    bool stopped = runtime_is_recording() && scribe_stop(round);
    if (stopped)
        warning_print_deferred();
    return stopped;
}

bool runtime_pause(void)
{
    return stop_scribe(&(Round){.kind = ROUND_PAUSE});
}

bool runtime_pause_for_exec(const char *program)
{
    return stop_scribe(&(Round){.kind = ROUND_EXEC, .next_program = program});
}

void runtime_resume(void)
{
    scribe_start();
}

void runtime_finish(int exit_status)
{
    if (!runtime_is_recording())
        return;
    end_thread(NULL);
    stop_scribe(&(Round){.kind = ROUND_EXIT, .exit_status = exit_status});
}
