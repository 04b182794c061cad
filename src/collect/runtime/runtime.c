#include "collect/runtime/runtime.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/output/short_output.h"
#include "collect/runtime/output/totals_output.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/process_status.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/signals/shared_signal.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/thread_lives.h"
#include "collect/runtime/unprofiled.h"
#include "collect/runtime/warning.h"
#include "format/pacing.h"
#include "format/proc_text.h"
#include "format/system_calls.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_flag started = ATOMIC_FLAG_INIT;
static atomic_int recorded_pid;
static pthread_key_t thread_key;
static uint64_t next_flush_time;
static CaptureFile *capture;

/* If the last thread ends by a bare system call, libc never ends the process, and only the writer
 * thread keeps it alive. The kernel then counts two threads: the dead first one, and the writer
 * thread. */
static void end_if_only_writer_thread_is_left(WriterPass *pass)
{
    char stat[PROC_TEXT_SIZE];
    kernel_read_file("/proc/self/stat", stat, sizeof stat);
    if (*proc_stat_field(stat, PROC_STAT_STATE) != 'Z' ||
        proc_stat_number(stat, PROC_STAT_THREADS) != 2)
        return;

    /* seccomp can kill a single thread. */
    int status = (int)proc_stat_number(stat, PROC_STAT_WAIT_STATUS);
    if (WIFSIGNALED(status))
        KERNEL_CALL(SYS_kill, kernel_pid(), SIGKILL);
    pass->kind = PASS_EXIT;
    pass->exit_status = WEXITSTATUS(status);
}

static void plan_pass(WriterPass *pass)
{
    identity_read_once();
    if (warning_has_settings() && identity_parent_is_recorded())
        warning_forget_settings();

    pass->time = identity_age_at(kernel_clock_ns(CLOCK_BOOTTIME));
    pass->capture = capture;

    /* A flush that is almost due goes with this pass, which saves waking up for it. */
    uint64_t pause = pacing_flush_pause(pass->time);
    pass->flush = pass->kind != PASS_PERIODIC || pass->time + pause / 4 >= next_flush_time;
    if (!pass->flush || pass->kind != PASS_PERIODIC)
        return;

    if (next_flush_time > 0)
        end_if_only_writer_thread_is_left(pass);
    next_flush_time = pass->time + pause;
}

static void write_shortfalls(void)
{
    char child[UNPROFILED_NAME_SIZE];
    while (unprofiled_take(child))
        capture_write_unprofiled(&capture->writer, child);
    notices_write(&capture->writer);
}

static uint64_t earlier(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

static uint64_t serve_collectors(WriterPass *pass)
{
    plan_pass(pass);
    uint64_t due = next_flush_time;
    shared_signal_reclaim();

    if (capture != NULL)
        capture_file_begin_pass(capture, pass);
    for (const Collector *const *next = library.collectors; *next != NULL; next++) {
        if ((*next)->serve != NULL)
            due = earlier(due, (*next)->serve(pass));
    }
    if (capture != NULL) {
        write_shortfalls();
        totals_output_end_pass(pass);
    }
    short_output_end_pass(pass);
    due = earlier(due, shared_signal_watch_queue(pass));
    process_status_end_pass(pass);
    return due > pass->time ? due - pass->time : 0;
}

static void end_thread(void *unused)
{
    if (kernel_calls_are_forbidden)
        return;
    FOR_EACH_COLLECTOR(end_thread)
    thread_lives_note_end();
}

void runtime_await_thread_end(void)
{
    /* Any value but NULL has the key's destructor run. */
    pthread_setspecific(thread_key, &thread_key);
}

void runtime_begin_thread(void)
{
    runtime_await_thread_end();
    FOR_EACH_COLLECTOR(begin_thread)
}

static void begin_process(bool is_fork)
{
    int saved_errno = errno;

    atomic_store(&recorded_pid, 0);
    next_flush_time = 0;
    identity_reset(is_fork);
    unprofiled_forget();
    thread_lives_forget();
    process_status_reset();
    short_output_reset();
    writer_thread_init(serve_collectors);
    FOR_EACH_COLLECTOR(begin_process)

    bool has_memory =
        library.capture_stem == NULL || capture_file_reset(&capture, library.capture_stem, false);
    if (has_memory && capture != NULL)
        totals_output_reset(capture);
    if (has_memory && writer_thread_start()) {
        atomic_store(&recorded_pid, kernel_pid());
        runtime_begin_thread();
        warning_print_pending();
    } else if (!is_fork) {
        warning_print("cannot start a thread; this process is not recorded");
    }
    errno = saved_errno;
}

static void on_fork_in_child(void)
{
    if (!kernel_calls_are_forbidden)
        begin_process(true);
}

static void on_process_exit(int status, void *unused)
{
    /* In glibc this closes nothing: it is the flush that exit() is about to do, after us. */
    if (runtime_is_recording())
        fcloseall();
    runtime_finish(status & 0xff);
}

static void on_quick_exit(void)
{
    runtime_finish(CAPTURE_UNKNOWN_STATUS);
}

/* It would end the program at the writer thread's clone(). */
static bool is_under_valgrind(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded != NULL && strstr(preloaded, "/vgpreload_core-") != NULL;
}

void runtime_start(void)
{
    if (atomic_flag_test_and_set(&started))
        return;

    int saved_errno = errno;
    next_functions();
    kernel_calls_are_forbidden = getenv(SYSTEM_CALLS_FORBIDDEN_VARIABLE) != NULL;
    if (kernel_calls_are_forbidden || (library.stands_by != NULL && library.stands_by()))
        return;
    warning_note_stream();
    settings_read();

    /* Handlers run in reverse, so one registered this early runs after every destructor. */
    if (is_under_valgrind())
        warning_print("a process under valgrind is not recorded");
    else if (pthread_key_create(&thread_key, end_thread) == 0 &&
             pthread_atfork(NULL, NULL, on_fork_in_child) == 0 &&
             on_exit(on_process_exit, NULL) == 0 && at_quick_exit(on_quick_exit) == 0)
        begin_process(false);
    errno = saved_errno;
}

bool runtime_is_recording(void)
{
    return atomic_load(&recorded_pid) == kernel_pid();
}

static bool stop_writer_thread(const WriterPass *pass)
{
    if (!runtime_is_recording())
        return false;
    if (pass->kind == PASS_EXIT)
        FOR_EACH_COLLECTOR(begin_exit)
    if (pass->kind != PASS_PAUSE)
        FOR_EACH_COLLECTOR(end_program)
    if (pass->kind == PASS_EXIT)
        end_thread(NULL);

    bool stopped = writer_thread_stop(pass);
    if (stopped)
        warning_print_pending();
    return stopped;
}

bool runtime_pause(void)
{
    return stop_writer_thread(&(WriterPass){.kind = PASS_PAUSE});
}

bool runtime_pause_for_exec(const char *program)
{
    bool stopped = stop_writer_thread(&(WriterPass){.kind = PASS_EXEC, .next_program = program});
    if (stopped)
        shared_signal_prepare_exec();
    return stopped;
}

void runtime_resume(void)
{
    shared_signal_reclaim();
    writer_thread_start();
}

void runtime_finish(int exit_status)
{
    stop_writer_thread(&(WriterPass){.kind = PASS_EXIT, .exit_status = exit_status});
}
