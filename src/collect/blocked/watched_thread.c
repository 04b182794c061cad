#include "collect/blocked/watched_thread.h"

#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/kernel.h"

enum {
    /* A slot is free only after a pass, so many short threads would need ever more. */
    ENDS_PER_PASS = 64,
};

static SlotPool threads = {.block_size = sizeof(WatchedThread)};
static THREAD_LOCAL _Atomic(WatchedThread *) own;
static atomic_uint end_count;

void watched_thread_begin(void)
{
    WatchedThread *thread = (WatchedThread *)slot_pool_take_within_limits(&threads);
    if (thread == NULL)
        return;
    if (!recorder_attach()) {
        slot_release(&thread->slot);
        return;
    }

    thread->handle = pthread_self();
    thread->link = stack_link_own();
    thread->task = (Task){.tid = kernel_tid()};
    thread->written = thread->seen = task_read_own_clocks(false);
    thread->hold.state = HOLD_NOT_ASKED;
    thread->wait.is_open = false;
    thread->state = THREAD_LIVE;
    own = thread;
}

WatchedThread *watched_thread_own(void)
{
    return own;
}

void watched_thread_end(void)
{
    WatchedThread *thread = atomic_exchange(&own, NULL);
    if (thread == NULL)
        return;

    recorder_detach();
    thread->at_end = task_read_own_clocks(true);
    thread->state = THREAD_ENDED;
    if (++end_count % ENDS_PER_PASS == 0)
        writer_thread_wake();
}

void watched_threads_forget(void)
{
    own = NULL;
    for (Slot *slot = slot_pool_first(&threads); slot != NULL; slot = slot->next) {
        ((WatchedThread *)slot)->state = THREAD_UNUSED;
        slot_release(slot);
    }
    task_forget_open_count();
}

WatchedThread *watched_thread_after(const WatchedThread *thread)
{
    Slot *slot = thread != NULL ? thread->slot.next : slot_pool_first(&threads);
    while (slot != NULL && ((WatchedThread *)slot)->state == THREAD_UNUSED)
        slot = slot->next;
    return (WatchedThread *)slot;
}

WatchedThread *watched_thread_of_tid(pid_t tid)
{
    WatchedThread *thread = tid > 0 ? watched_thread_after(NULL) : NULL;
    while (thread != NULL && (thread->task.tid != tid || thread->state != THREAD_LIVE))
        thread = watched_thread_after(thread);
    return thread;
}

WatchedThread *watched_thread_of_handle(pthread_t handle)
{
    WatchedThread *thread = watched_thread_after(NULL);
    while (thread != NULL && (thread->handle != handle || thread->state != THREAD_LIVE))
        thread = watched_thread_after(thread);
    return thread;
}

unsigned watched_threads_count_ends(void)
{
    return end_count;
}

void watched_thread_release(WatchedThread *thread)
{
    task_close(&thread->task);
    thread->state = THREAD_UNUSED;
    slot_release(&thread->slot);
}
