#include "collect/runtime/output/writer_thread.h"

#include "collect/runtime/system/kernel.h"
#include "format/proc_text.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>

enum {
    STACK_SIZE = 256 * 1024,
    USUAL_DESCRIPTOR_LIMIT = 1024,
};

/* A file system that hangs must not hang the program for good. */
#define PATIENCE_NS (20 * NANOSECONDS_PER_SECOND)

/* The writer thread can leave just as a pass is asked for. */
#define LOOK_AGAIN_NS (NANOSECONDS_PER_SECOND / 100)

typedef enum {
    WRITER_THREAD_ABSENT,
    WRITER_THREAD_STARTING,
    WRITER_THREAD_RUNNING,
    WRITER_THREAD_CLAIMED, /* One caller has won the right to stop it. */
    WRITER_THREAD_STOPPING,
} WriterThreadState;

static WriterThreadWork do_work;
static char *stack;
static atomic_int state;
static atomic_int thread_id; /* The kernel clears it when the thread ends. */
static atomic_int doorbell;
static atomic_int passes_asked;
static atomic_int passes_answered;
static WriterPass final_pass;

void writer_thread_init(WriterThreadWork work)
{
    do_work = work;
    atomic_store(&state, WRITER_THREAD_ABSENT);
    atomic_store(&thread_id, 0);
    atomic_store(&passes_answered, atomic_load(&passes_asked));
}

/* A copy of a pipe's end kept here would keep its reader from ever seeing the end of input. */
static void drop_program_descriptors(void)
{
#ifdef SYS_close_range
    if (KERNEL_CALL(SYS_close_range, 0, UINT32_MAX, 0) == 0)
        return;
#endif
    /* Before Linux 5.9. Descriptor 0 goes first, so that there is room to open a file. */
    char status[PROC_TEXT_SIZE];
    uint64_t table_size = USUAL_DESCRIPTOR_LIMIT;
    kernel_close(0);
    kernel_read_file("/proc/thread-self/status", status, sizeof status);
    proc_keyed_number(status, "FDSize", &table_size);
    for (uint64_t descriptor = 1; descriptor < table_size; descriptor++)
        kernel_close((int)descriptor);
}

static void set_state(WriterThreadState next)
{
    atomic_store(&state, next);
    kernel_wake(&state);
}

static uint64_t do_pass(WriterPass *pass)
{
    int asked = atomic_load(&passes_asked);
    pass->is_awaited = asked != atomic_load(&passes_answered);

    uint64_t pause = do_work(pass);
    if (pass->is_awaited) {
        atomic_store(&passes_answered, asked);
        kernel_wake(&passes_answered);
    }
    return pause;
}

static int run(void *unused)
{
    KERNEL_CALL(SYS_prctl, PR_SET_NAME, (long)"vmon");
    drop_program_descriptors();

    for (;;) {
        int rings = atomic_load(&doorbell);
        if (atomic_load(&state) == WRITER_THREAD_STOPPING)
            break;

        WriterPass pass = {.kind = PASS_PERIODIC};
        uint64_t pause = do_pass(&pass);

        /* As the last thread, it gives the process its exit status. */
        if (pass.kind == PASS_EXIT)
            return pass.exit_status;
        if (atomic_load(&state) == WRITER_THREAD_STARTING)
            set_state(WRITER_THREAD_RUNNING);
        kernel_wait(&doorbell, rings, pause * 1000);
    }
    do_pass(&final_pass);
    return 0;
}

/* False if patience ran out first. */
static bool wait_while(atomic_int *word, int value)
{
    uint64_t deadline = kernel_clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;

    while (atomic_load(word) == value) {
        uint64_t now = kernel_clock_ns(CLOCK_MONOTONIC);
        if (now >= deadline)
            return false;
        kernel_wait(word, value, deadline - now);
    }
    return true;
}

static bool create_thread(void)
{
    static const int flags =
        CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;

    if (stack == NULL)
        stack = kernel_reserve(STACK_SIZE);
    if (stack == NULL)
        return false;

    int saved_errno = errno;
    int created = clone(run, stack + STACK_SIZE, flags, NULL, &thread_id, NULL, &thread_id);
    errno = saved_errno;
    return created > 0;
}

bool writer_thread_start(void)
{
    int absent = WRITER_THREAD_ABSENT;
    if (!atomic_compare_exchange_strong(&state, &absent, WRITER_THREAD_STARTING))
        return true;

    /* The thread inherits this mask, and so never runs a handler of the program's. */
    uint64_t mask = kernel_block_signals();
    bool created = create_thread();
    if (created)
        wait_while(&state, WRITER_THREAD_STARTING);
    else
        set_state(WRITER_THREAD_ABSENT);
    kernel_restore_signals(mask);
    return created;
}

/* If another thread is starting or stopping the writer thread, waits for it: returning early would
 * let the process end in the middle of the last write. */
static bool claim(void)
{
    for (;;) {
        int seen = WRITER_THREAD_RUNNING;
        if (atomic_compare_exchange_strong(&state, &seen, WRITER_THREAD_CLAIMED))
            return true;
        if (seen == WRITER_THREAD_ABSENT || !wait_while(&state, seen))
            return false;
    }
}

/* The id is cleared a moment before the kernel stops counting the thread. */
static void wait_until_gone(pid_t tid)
{
    while (KERNEL_CALL(SYS_tgkill, kernel_pid(), tid, 0) == 0)
        KERNEL_CALL(SYS_sched_yield, 0);
}

static void stop_claimed(const WriterPass *last_pass)
{
    pid_t tid = atomic_load(&thread_id);
    final_pass = *last_pass;
    set_state(WRITER_THREAD_STOPPING);
    writer_thread_wake();

    if (tid != 0 && !wait_while(&thread_id, tid))
        return;
    if (tid != 0 && last_pass->kind == PASS_PAUSE)
        wait_until_gone(tid);
    set_state(WRITER_THREAD_ABSENT);
}

bool writer_thread_stop(const WriterPass *last_pass)
{
    /* A handler that called exit from in here would wait for its own thread. */
    uint64_t mask = kernel_block_signals();
    bool claimed = claim();
    if (claimed)
        stop_claimed(last_pass);
    kernel_restore_signals(mask);
    return claimed;
}

bool writer_thread_owns_futex(uintptr_t futex)
{
    return futex == (uintptr_t)&state || futex == (uintptr_t)&thread_id ||
           futex == (uintptr_t)&passes_answered;
}

void writer_thread_wake(void)
{
    atomic_fetch_add(&doorbell, 1);
    kernel_wake(&doorbell);
}

void writer_thread_await_pass(void)
{
    unsigned ticket = (unsigned)atomic_fetch_add(&passes_asked, 1) + 1;
    uint64_t deadline = kernel_clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;
    writer_thread_wake();

    for (;;) {
        int answered = atomic_load(&passes_answered);
        if ((int)((unsigned)answered - ticket) >= 0 ||
            atomic_load(&state) != WRITER_THREAD_RUNNING ||
            kernel_clock_ns(CLOCK_MONOTONIC) >= deadline)
            return;
        kernel_wait(&passes_answered, answered, LOOK_AGAIN_NS);
    }
}
