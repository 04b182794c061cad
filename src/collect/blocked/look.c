#include "collect/blocked/look.h"

#include "collect/blocked/blocked_stack.h"
#include "collect/blocked/lock_holder.h"
#include "collect/blocked/wait_cause.h"
#include "collect/blocked/wait_records.h"
#include "collect/runtime/output/writer_thread.h"
#include "collect/runtime/system/kernel.h"

enum {
    /* A thread that has slept for long is looked at more rarely. */
    LOOKS_PER_LENGTH_OF_WAIT = 32,
    MOST_SKIPPED_PERIODS = 16,

    /* One that has missed less of the time since the last look is running. */
    PARTS_OF_RUNNING_TIME = 512,
};

/* A look can be this late on a crowded machine. After more, the whole process was stopped. */
#define LONGEST_DELAY_NS (NANOSECONDS_PER_SECOND / 4)

static uint64_t smaller(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

static bool can_be_skipped(const Look *look, const WatchedThread *thread)
{
    if (!thread->wait.is_open || look->writes_times || !look->seeks_waits)
        return false;

    uint64_t rest = smaller((thread->seen.time - thread->wait.began) / LOOKS_PER_LENGTH_OF_WAIT,
                            MOST_SKIPPED_PERIODS * look->period);
    return rest > look->period && look->time < thread->seen.time + rest;
}

/* A thread that has been woken and has no CPU yet seems blocked still. That is put right here. */
static void close_wait(const Look *look, WatchedThread *thread, TaskClocks now)
{
    uint64_t since_waking = (now.cpu - thread->seen.cpu) + (now.ready - thread->seen.ready);
    if (now.cpu < thread->seen.cpu || now.ready < thread->seen.ready)
        since_waking = 0;

    if (thread->wait.is_open)
        wait_records_write_wait(look->file, thread,
                                smaller(thread->seen.time, now.time - since_waking));
    thread->wait.is_open = false;
}

/* The thread may have begun to wait for us after this pass did. */
static bool is_ours(const SystemCall *call)
{
    return call->number == SYS_futex && writer_thread_owns_futex(call->arguments[0]);
}

/* False if the thread is not blocked, or has not stayed so. */
static bool read_wait(WatchedThread *thread)
{
    OpenWait *wait = &thread->wait;
    if (!task_read_blocking_call(&thread->task, &wait->call) || is_ours(&wait->call) ||
        !modules_pin())
        return false;

    wait_cause_find(&thread->task, &wait->call, &wait->cause);
    blocked_stack_walk(thread);
    modules_unpin();
    wait->was_between_regions = stack_link_has_ended(&wait->link);
    return task_cpu_ns(&thread->task) == thread->seen.cpu;
}

static void open_wait(WatchedThread *thread, uint64_t weight)
{
    OpenWait *wait = &thread->wait;
    wait->is_open = read_wait(thread);
    wait->began = wait->from = thread->seen.time;
    wait->weight = weight;
    if (wait->is_open)
        lock_holder_ask(&wait->cause);
}

/* A lock can change hands, and a parallel region end, while a thread sleeps on. */
static void follow_wait(const Look *look, WatchedThread *thread)
{
    OpenWait *wait = &thread->wait;

    if (stack_link_has_ended(&wait->link) != wait->was_between_regions) {
        wait_records_write_wait(look->file, thread, thread->seen.time);
        open_wait(thread, 0);
    } else if (wait->cause.holder != 0 && modules_pin()) {
        wait_cause_find(&thread->task, &wait->call, &wait->cause);
        modules_unpin();
        wait->cause.reason = CAPTURE_WAIT_LOCK;
        lock_holder_ask(&wait->cause);
        wait_records_write_wait(look->file, thread, thread->seen.time);
    }
}

static void look_anew(const Look *look, WatchedThread *thread, uint64_t cpu)
{
    uint64_t interval = look->time > thread->seen.time ? look->time - thread->seen.time : 0;
    uint64_t used = cpu - thread->seen.cpu;
    bool is_awake = !thread->wait.is_open && (used >= interval - interval / PARTS_OF_RUNNING_TIME ||
                                              (used > 0 && look->none_has_slept));

    TaskClocks now = {look->time, cpu, thread->seen.ready};
    if (!is_awake || look->writes_times || interval == 0)
        task_read_clocks(&thread->task, &now);
    if (now.cpu == 0)
        return;

    close_wait(look, thread, now);
    thread->seen = now;
    if (!is_awake && look->seeks_waits)
        open_wait(thread,
                  smaller(interval, MOST_SKIPPED_PERIODS * look->period + LONGEST_DELAY_NS));
}

static void finish(const Look *look, WatchedThread *thread, TaskClocks at_end)
{
    close_wait(look, thread, at_end);
    thread->seen = at_end;
    wait_records_write_times(look->file, thread, look->period);
    lock_holder_collect(look->file, thread, true);
    watched_thread_release(thread);
}

void look_at_ended_thread(const Look *look, WatchedThread *thread)
{
    finish(look, thread, thread->at_end);
}

bool look_at_thread(const Look *look, WatchedThread *thread)
{
    if (can_be_skipped(look, thread))
        return false;

    /* One that ends by a bare system call does not say so. */
    uint64_t cpu = task_cpu_ns(&thread->task);
    if (cpu == 0) {
        finish(look, thread, thread->state == THREAD_ENDED ? thread->at_end : thread->seen);
        return false;
    }

    bool has_stayed = thread->wait.is_open && cpu == thread->seen.cpu && measuring_is_on();
    if (has_stayed) {
        thread->seen.time = look->time;
        follow_wait(look, thread);
    } else {
        look_anew(look, thread, cpu);
    }

    lock_holder_collect(look->file, thread, look->writes_times);
    if (look->writes_times && thread->wait.is_open)
        wait_records_write_wait(look->file, thread, thread->seen.time);
    if (look->writes_times)
        wait_records_write_times(look->file, thread, look->period);
    return !has_stayed && thread->wait.is_open;
}
