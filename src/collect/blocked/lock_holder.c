#include "collect/blocked/lock_holder.h"

#include "collect/blocked/wait_records.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/system/safe_memory.h"
#include "collect/stack/interpreter.h"

#include <linux/futex.h>

void lock_holder_ask(const WaitCause *cause)
{
    WatchedThread *holder = watched_thread_of_tid(cause->holder);
    if (holder == NULL)
        return;

    int not_asked = HOLD_NOT_ASKED;
    holder->hold.owner_word = cause->owner_word;
    atomic_compare_exchange_strong(&holder->hold.state, &not_asked, HOLD_ASKED);
}

void lock_holder_collect(CaptureFile *file, WatchedThread *thread, bool stops_asking)
{
    int state = thread->hold.state;
    if (state == HOLD_ANSWERED)
        wait_records_write_hold(file, thread);
    if (state == HOLD_ANSWERED || (state == HOLD_ASKED && stops_asking))
        atomic_compare_exchange_strong(&thread->hold.state, &state, HOLD_NOT_ASKED);
}

/* The lock may have been freed. */
static bool holds(const WatchedThread *thread, uintptr_t owner_word)
{
    pthread_t holder = 0;
    if (interpreter_lock_at(owner_word, &holder) != NULL)
        return holder == thread->handle;

    uint32_t word = 0;
    return safe_memory_copy(&word, owner_word, sizeof word) &&
           (pid_t)(word & FUTEX_TID_MASK) == thread->task.tid;
}

void lock_holder_answer(const siginfo_t *info, const ucontext_t *context)
{
    WatchedThread *thread = watched_thread_own();
    if (thread == NULL || thread->hold.state != HOLD_ASKED ||
        !holds(thread, thread->hold.owner_word))
        return;

    thread->hold.depth = recorder_walk(context, thread->hold.frames, HOLDER_MAX_DEPTH);
    thread->hold.time = kernel_clock_ns(CLOCK_BOOTTIME);
    thread->hold.state = HOLD_ANSWERED;
}
