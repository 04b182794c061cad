#include "collect/runtime/shared_signal.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/kernel.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>

static bool is_installed;
static atomic_bool has_events;
static struct sigaction program_action;

/* The program has asked to block the signal, and we have not done it. */
static THREAD_LOCAL bool block_is_pretended;

/* By signal: its handler was meant to run with ours blocked, which would hide its time. */
static bool handler_mask_is_pretended[NSIG];

static bool program_has_handler(void)
{
    return program_action.sa_handler != SIG_DFL && program_action.sa_handler != SIG_IGN;
}

static void run_program_handler(siginfo_t *info, ucontext_t *context)
{
    struct sigaction action = program_action;
    if (action.sa_flags & SA_RESETHAND)
        program_action.sa_handler = SIG_DFL;

    /* The mask that the kernel would have set. Returning from the signal undoes it. */
    sigset_t mask;
    sigorset(&mask, &context->uc_sigmask, &action.sa_mask);
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&mask, SHARED_SIGNAL);
    next_functions()->pthread_sigmask(SIG_SETMASK, &mask, NULL);

    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(SHARED_SIGNAL, info, context);
    else
        action.sa_handler(SHARED_SIGNAL);
}

/* The program's own signal has come while it believes it blocked. The block is made real, from the
 * return of this handler on, and the signal is sent again to wait as it should have. */
static void leave_pending(siginfo_t *info, ucontext_t *context)
{
    block_is_pretended = false;
    sigaddset(&context->uc_sigmask, SHARED_SIGNAL);

    if (info->si_code == SI_TKILL)
        KERNEL_CALL(SYS_tgkill, kernel_pid(), kernel_tid(), SHARED_SIGNAL);
    else if (KERNEL_CALL(SYS_rt_sigqueueinfo, kernel_pid(), SHARED_SIGNAL, (long)info) != 0)
        KERNEL_CALL(SYS_kill, kernel_pid(), SHARED_SIGNAL);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    bool was_ours = false;
    for (const Collector *const *next = library.collectors; *next != NULL; next++) {
        if ((*next)->on_signal != NULL && (*next)->on_signal(info, context))
            was_ours = true;
    }
    errno = saved_errno;

    if (!was_ours && block_is_pretended)
        leave_pending(info, context);
    else if (!was_ours && program_has_handler())
        run_program_handler(info, context);
}

bool shared_signal_install(void)
{
    if (is_installed)
        return true;

    /* Everything is blocked meanwhile: a handler of the program's that jumped out of ours would
     * leave a sample half written. So would a cancellation, whose signal sigfillset() leaves out.
     */
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    memset(&action.sa_mask, UCHAR_MAX, sizeof action.sa_mask);

    is_installed = next_functions()->sigaction(SHARED_SIGNAL, &action, &program_action) == 0;
    shared_signal_begin_thread(false);
    return is_installed;
}

void shared_signal_send_for(int descriptor)
{
    struct f_owner_ex owner = {F_OWNER_TID, kernel_tid()};
    has_events = true;
    KERNEL_CALL(SYS_fcntl, descriptor, F_SETOWN_EX, (long)&owner);
    KERNEL_CALL(SYS_fcntl, descriptor, F_SETSIG, SHARED_SIGNAL);
    KERNEL_CALL(SYS_fcntl, descriptor, F_SETFL, O_ASYNC);
}

/* A socket's urgent data comes with another code. */
bool shared_signal_is_from_event(const siginfo_t *info)
{
    return has_events && info->si_code == POLL_IN;
}

bool shared_signal_seems_blocked(void)
{
    return block_is_pretended;
}

void shared_signal_begin_thread(bool seems_blocked)
{
    if (!is_installed)
        return;

    sigset_t set;
    sigset_t before;
    next_functions()->pthread_sigmask(SIG_BLOCK, NULL, &before);
    block_is_pretended = seems_blocked || sigismember(&before, SHARED_SIGNAL) == 1;

    sigemptyset(&set);
    sigaddset(&set, SHARED_SIGNAL);
    next_functions()->pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static int change_other_action(int number, const struct sigaction *action,
                               struct sigaction *old_action)
{
    struct sigaction real_action;
    bool pretends = action != NULL && sigismember(&action->sa_mask, SHARED_SIGNAL) == 1;
    if (pretends) {
        real_action = *action;
        sigdelset(&real_action.sa_mask, SHARED_SIGNAL);
    }
    if (next_functions()->sigaction(number, pretends ? &real_action : action, old_action) != 0)
        return -1;

    if (old_action != NULL && handler_mask_is_pretended[number])
        sigaddset(&old_action->sa_mask, SHARED_SIGNAL);
    if (action != NULL)
        handler_mask_is_pretended[number] = pretends;
    return 0;
}

int shared_signal_action(int number, const struct sigaction *action, struct sigaction *old_action)
{
    if (!is_installed)
        return next_functions()->sigaction(number, action, old_action);
    if (number != SHARED_SIGNAL)
        return change_other_action(number, action, old_action);

    struct sigaction before = program_action;
    if (action != NULL && runtime_is_recording())
        program_action = *action;
    if (old_action != NULL)
        *old_action = before;
    return 0;
}

int shared_signal_mask(int how, const sigset_t *set, sigset_t *old_set)
{
    bool was_pretended = block_is_pretended;
    bool pretends = was_pretended;
    sigset_t real_set;

    if (set != NULL && is_installed) {
        bool is_named = sigismember(set, SHARED_SIGNAL) == 1;
        if (is_named || how == SIG_SETMASK)
            pretends = is_named && how != SIG_UNBLOCK;
        if (pretends) {
            real_set = *set;
            sigdelset(&real_set, SHARED_SIGNAL);
            set = &real_set;
        }
    }

    /* First, because a waiting signal arrives during the call. */
    block_is_pretended = pretends;
    int error = next_functions()->pthread_sigmask(how, set, old_set);
    if (error != 0) {
        block_is_pretended = was_pretended;
        return error;
    }

    if (old_set != NULL && was_pretended)
        sigaddset(old_set, SHARED_SIGNAL);
    return 0;
}
