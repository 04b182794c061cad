#include "collect/runtime/scribe.h"

#include "capture/proc_text.h"
#include "collect/runtime/kernel.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>

enum {
    STACK_SIZE = 256 * 1024,
    USUAL_DESCRIPTOR_LIMIT = 1024,
};

/* A file system that hangs must not hang the program for good. */
#define PATIENCE_NS (20 * NANOSECONDS_PER_SECOND)

/* The scribe can leave just as a round is asked for. */
#define LOOK_AGAIN_NS (NANOSECONDS_PER_SECOND / 100)

typedef enum {
    SCRIBE_ABSENT,
    SCRIBE_STARTING,
    SCRIBE_RUNNING,
    SCRIBE_CLAIMED, /* One caller has won the right to stop it. */
    SCRIBE_STOPPING,
} ScribeState;

static ScribeWork do_work;
static char *stack;
static atomic_int state;
static atomic_int thread_id; /* The kernel clears it when the thread ends. */
static atomic_int doorbell;
static atomic_int rounds_asked;
static atomic_int rounds_answered;
static Round final_round;

void scribe_init(ScribeWork work)
{
    do_work = work;
    atomic_store(&state, SCRIBE_ABSENT);
    atomic_store(&thread_id, 0);
    atomic_store(&rounds_answered, atomic_load(&rounds_asked));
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

static void set_state(ScribeState next)
{
    atomic_store(&state, next);
    kernel_wake(&state);
}

static uint64_t do_round(Round *round)
{
    int asked = atomic_load(&rounds_asked);
    round->is_awaited = asked != atomic_load(&rounds_answered);

    uint64_t pause = do_work(round);
    if (round->is_awaited) {
        atomic_store(&rounds_answered, asked);
        kernel_wake(&rounds_answered);
    }
    return pause;
}

static int run(void *unused)
{
    KERNEL_CALL(SYS_prctl, PR_SET_NAME, (long)"vmon");
    drop_program_descriptors();

    for (;;) {
        int rings = atomic_load(&doorbell);
        if (atomic_load(&state) == SCRIBE_STOPPING)
            break;

        Round round = {.kind = ROUND_PERIODIC};
        uint64_t pause = do_round(&round);

        /* As the last thread, it gives the process its exit status. */
        if (round.kind == ROUND_EXIT)
            return round.exit_status;
        if (atomic_load(&state) == SCRIBE_STARTING)
            set_state(SCRIBE_RUNNING);
        kernel_wait(&doorbell, rings, pause * 1000);
    }
    do_round(&final_round);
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

bool scribe_start(void)
{
    int absent = SCRIBE_ABSENT;
    if (!atomic_compare_exchange_strong(&state, &absent, SCRIBE_STARTING))
        return true;

    /* The thread inherits this mask, and so never runs a handler of the program's. */
    uint64_t mask = kernel_block_signals();
    bool created = create_thread();
    if (created)
        wait_while(&state, SCRIBE_STARTING);
    else
        set_state(SCRIBE_ABSENT);
    kernel_restore_signals(mask);
    return created;
}

/* If another thread is starting or stopping the scribe, waits for it: returning early would let
 * the process end in the middle of the last write. */
static bool claim(void)
{
    for (;;) {
        int seen = SCRIBE_RUNNING;
        if (atomic_compare_exchange_strong(&state, &seen, SCRIBE_CLAIMED))
            return true;
        if (seen == SCRIBE_ABSENT || !wait_while(&state, seen))
            return false;
    }
}

/* The id is cleared a moment before the kernel stops counting the thread. */
static void wait_until_gone(pid_t tid)
{
    while (KERNEL_CALL(SYS_tgkill, kernel_pid(), tid, 0) == 0)
        KERNEL_CALL(SYS_sched_yield, 0);
}

static void stop_claimed(const Round *last_round)
{
    pid_t tid = atomic_load(&thread_id);
    final_round = *last_round;
    set_state(SCRIBE_STOPPING);
    scribe_wake();

    if (tid != 0 && !wait_while(&thread_id, tid))
        return;
    if (tid != 0 && last_round->kind == ROUND_PAUSE)
        wait_until_gone(tid);
    set_state(SCRIBE_ABSENT);
}

bool scribe_stop(const Round *last_round)
{
    /* A handler that called exit from in here would wait for its own thread. */
    uint64_t mask = kernel_block_signals();
    bool claimed = claim();
    if (claimed)
        stop_claimed(last_round);
    kernel_restore_signals(mask);
    return claimed;
}

void scribe_wake(void)
{
    atomic_fetch_add(&doorbell, 1);
    kernel_wake(&doorbell);
}

void scribe_await_round(void)
{
    unsigned ticket = (unsigned)atomic_fetch_add(&rounds_asked, 1) + 1;
    uint64_t deadline = kernel_clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;
    scribe_wake();

    for (;;) {
        int answered = atomic_load(&rounds_answered);
        if ((int)((unsigned)answered - ticket) >= 0 || atomic_load(&state) != SCRIBE_RUNNING ||
            kernel_clock_ns(CLOCK_MONOTONIC) >= deadline)
            return;
        kernel_wait(&rounds_answered, answered, LOOK_AGAIN_NS);
    }
}
