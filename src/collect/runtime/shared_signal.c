#include "collect/runtime/shared_signal.h"

#include "collect/runtime/collector.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"

#include <errno.h>

static SharedSignalHandler collector_handler;
static struct sigaction program_action;

/* The program has asked to block the signal, and we have not done it. */
static THREAD_LOCAL bool block_is_pretended;

/* With a handler of its own the program can tell, so then its masks are obeyed. */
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

static void on_signal(int number, siginfo_t *info, void *context)
{
    int saved_errno = errno;
    bool was_ours = collector_handler(info, context);
    errno = saved_errno;

    if (!was_ours && program_has_handler())
        run_program_handler(info, context);
}

static void really_change_mask(int how, sigset_t *old_set)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SHARED_SIGNAL);
    next_functions()->pthread_sigmask(how, &set, old_set);
}

bool shared_signal_install(SharedSignalHandler handler)
{
    if (collector_handler != NULL)
        return true;

    /* Everything is blocked meanwhile: a handler of the program's that jumped out of ours would
     * leave a sample half written. */
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);

    collector_handler = handler;
    if (next_functions()->sigaction(SHARED_SIGNAL, &action, &program_action) != 0) {
        collector_handler = NULL;
        return false;
    }
    shared_signal_begin_thread(false);
    return true;
}

bool shared_signal_seems_blocked(void)
{
    return block_is_pretended;
}

void shared_signal_begin_thread(bool seems_blocked)
{
    if (collector_handler == NULL || program_has_handler())
        return;

    sigset_t before;
    really_change_mask(SIG_UNBLOCK, &before);
    block_is_pretended = seems_blocked || sigismember(&before, SHARED_SIGNAL) == 1;
}

int shared_signal_action(int number, const struct sigaction *action, struct sigaction *old_action)
{
    if (number != SHARED_SIGNAL || collector_handler == NULL)
        return next_functions()->sigaction(number, action, old_action);

    struct sigaction before = program_action;
    if (action != NULL && runtime_is_recording()) {
        program_action = *action;
        if (program_has_handler() && block_is_pretended) {
            really_change_mask(SIG_BLOCK, NULL);
            block_is_pretended = false;
        }
    }
    if (old_action != NULL)
        *old_action = before;
    return 0;
}

int shared_signal_mask(int how, const sigset_t *set, sigset_t *old_set)
{
    bool was_pretended = block_is_pretended;
    bool pretends = was_pretended;
    sigset_t real_set;

    if (set != NULL && collector_handler != NULL) {
        bool is_named = sigismember(set, SHARED_SIGNAL) == 1;
        if (is_named || how == SIG_SETMASK)
            pretends = is_named && how != SIG_UNBLOCK && !program_has_handler();
        if (pretends) {
            real_set = *set;
            sigdelset(&real_set, SHARED_SIGNAL);
            set = &real_set;
        }
    }

    int error = next_functions()->pthread_sigmask(how, set, old_set);
    if (error != 0)
        return error;

    block_is_pretended = pretends;
    if (old_set != NULL && was_pretended)
        sigaddset(old_set, SHARED_SIGNAL);
    return 0;
}
