#include "collect/runtime/signals/shared_signal.h"

#include "collect/runtime/process_status.h"
#include "format/proc_text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/resource.h>

enum {
    /* Signals of perf events queue up. If there is no room for one, the kernel sends SIGIO, which
     * would kill the program. */
    SMALLEST_SAFE_QUEUE = 1024,

    /* A smaller one can fill between two flushes, even at the default rate. */
    SMALLEST_ROOMY_QUEUE = 32768,
    WATCH_PAUSE = 50000,

    PAUSE_NS = 1000000,
    MOST_PAUSES = 1000,
};

static atomic_bool is_installed;
static atomic_bool has_events;
static atomic_bool queue_can_fill_soon;
static atomic_bool queue_has_shrunk;
static uint64_t queue_watched_at;
static atomic_int running_handlers;

/* Whose place our handler has taken: none, glibc's, or a language runtime's. */
static KernelSignalAction displaced;

static void stop_own_events(void)
{
    FOR_EACH_COLLECTOR(stop_events)
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_TIMER && info->si_code != POLL_IN && info->si_code != POLL_HUP) {
        KernelSignalHandler handler = displaced.handler;
        if ((uintptr_t)handler != (uintptr_t)SIG_DFL && (uintptr_t)handler != (uintptr_t)SIG_IGN)
            handler(number, info, context);
        return;
    }
    if (kernel_calls_are_forbidden || !arch_has_thread_storage())
        return;

    int saved_errno = errno;
    running_handlers++;
    FOR_EACH_COLLECTOR(on_signal, info, context)
    if (queue_has_shrunk)
        stop_own_events();
    running_handlers--;
    errno = saved_errno;
}

static bool change_action(const KernelSignalAction *action, KernelSignalAction *old_action)
{
    return KERNEL_CALL(SYS_rt_sigaction, SHARED_SIGNAL, (long)action, (long)old_action,
                       KERNEL_SIGNAL_SET_SIZE) == 0;
}

static bool put_handler_in_place(void)
{
    /* Everything is blocked meanwhile: a handler of the program's that jumped out of ours would
     * leave a sample half written, and so would a cancellation. */
    static const KernelSignalAction ours = {
        .handler = on_signal,
        .flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK | ARCH_SIGNAL_RETURN_FLAG,
        .restorer = ARCH_SIGNAL_RETURN,
        .mask = UINT64_MAX,
    };

    KernelSignalAction current = {0};
    if (!change_action(NULL, &current))
        return false;
    if (current.handler == on_signal)
        return true;

    /* Being ignored is a passing state of our own making, or was inherited. */
    if ((uintptr_t)current.handler != (uintptr_t)SIG_IGN)
        displaced = current;
    return change_action(&ours, NULL);
}

bool shared_signal_install(void)
{
    running_handlers = 0;
    is_installed = put_handler_in_place();
    shared_signal_begin_thread();
    return is_installed;
}

void shared_signal_reclaim(void)
{
    if (is_installed)
        put_handler_in_place();
}

void shared_signal_begin_thread(void)
{
    if (!is_installed)
        return;

    uint64_t set = UINT64_C(1) << (SHARED_SIGNAL - 1);
    put_handler_in_place();
    KERNEL_CALL(SYS_rt_sigprocmask, SIG_UNBLOCK, (long)&set, 0, KERNEL_SIGNAL_SET_SIZE);
}

void shared_signal_expect_many(void)
{
    queue_can_fill_soon = true;
}

bool shared_signal_send_for(int descriptor)
{
    uint64_t queue_size = kernel_limit(RLIMIT_SIGPENDING);
    if (!is_installed || queue_has_shrunk || queue_size < SMALLEST_SAFE_QUEUE)
        return false;
    if (queue_size < SMALLEST_ROOMY_QUEUE)
        shared_signal_expect_many();

    struct f_owner_ex owner = {F_OWNER_TID, kernel_tid()};
    has_events = true;
    KERNEL_CALL(SYS_fcntl, descriptor, F_SETOWN_EX, (long)&owner);
    if (KERNEL_CALL(SYS_fcntl, descriptor, F_SETSIG, SHARED_SIGNAL) != 0)
        return false;
    return KERNEL_CALL(SYS_fcntl, descriptor, F_SETFL, O_ASYNC) == 0;
}

void shared_signal_expect_queue_size(uint64_t size)
{
    if (size >= SMALLEST_SAFE_QUEUE)
        return;
    queue_has_shrunk = true;

    uint64_t mask = kernel_block_signals();
    stop_own_events();
    kernel_restore_signals(mask);
}

/* This also drops those that are waiting, blocked or not. */
static void ignore(void)
{
    change_action(&(KernelSignalAction){.handler = (KernelSignalHandler)(uintptr_t)SIG_IGN}, NULL);
}

/* As it comes to be when a thread blocks the signal by a bare system call, and computes. */
static bool queue_is_half_full(void)
{
    uint64_t waiting = 0;
    proc_keyed_number(process_status(), "SigQ", &waiting);
    return waiting > kernel_limit(RLIMIT_SIGPENDING) / 2;
}

uint64_t shared_signal_watch_queue(const WriterPass *pass)
{
    bool is_due = pass->flush || process_status_was_read() ||
                  (queue_can_fill_soon && pass->time - queue_watched_at >= WATCH_PAUSE);
    if (is_due)
        queue_watched_at = pass->time;
    if (is_due && has_events && queue_is_half_full()) {
        ignore();
        shared_signal_reclaim();
    }
    return queue_can_fill_soon ? queue_watched_at + WATCH_PAUSE : PASS_NEVER;
}

/* The kernel itself drops the signals of timers at an exec. */
void shared_signal_prepare_exec(void)
{
    shared_signal_reclaim();
    if (has_events)
        ignore();
}

void shared_signal_ignore(void)
{
    if (atomic_exchange(&is_installed, false))
        ignore();
}

void shared_signal_await_handlers(void)
{
    for (int i = 0; i < MOST_PAUSES && running_handlers > 0; i++) {
        struct timespec pause = timespec_of(PAUSE_NS);
        KERNEL_CALL_FOR_PROGRAM(SYS_futex, (long)&running_handlers, FUTEX_WAIT_PRIVATE,
                                running_handlers, (long)&pause);
    }
}

bool shared_signal_action(const KernelSignalAction *action, KernelSignalAction *old_action)
{
    if (!is_installed)
        return false;

    shared_signal_reclaim();
    KernelSignalAction before = displaced;
    if (action != NULL)
        displaced = *action;
    if (old_action != NULL)
        *old_action = before;
    return true;
}
