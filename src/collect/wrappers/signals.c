/* Wraps the calls by which a program could take the sampling signal, or its stack, away. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/shared_signal.h"
#include "collect/runtime/signal_stack.h"

#include <errno.h>

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old_action)
{
    return shared_signal_action(number, action, old_action);
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags)
{
    if (handler == SIG_ERR) {
        errno = EINVAL;
        return SIG_ERR;
    }

    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    struct sigaction before;
    return shared_signal_action(number, &action, &before) == 0 ? before.sa_handler : SIG_ERR;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    if (number != SHARED_SIGNAL)
        return next_functions()->signal(number, handler);
    return set_handler(number, handler, SA_RESTART);
}

/* What signal() means to a program compiled as strict ISO C. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return set_handler(number, handler, (int)(SA_RESETHAND | SA_NODEFER));
}

/* Weak, since the static libpthread of glibc before 2.34 brings its own, which cannot give way. */
EXPORTED __attribute__((weak)) int pthread_sigmask(int how, const sigset_t *set, sigset_t *old_set)
{
    return shared_signal_mask(how, set, old_set);
}

static int as_errno(int error)
{
    if (error == 0)
        return 0;
    errno = error;
    return -1;
}

EXPORTED int sigprocmask(int how, const sigset_t *set, sigset_t *old_set)
{
    return as_errno(shared_signal_mask(how, set, old_set));
}

EXPORTED int sigaltstack(const stack_t *stack, stack_t *old_stack)
{
    return as_errno(signal_stack_change(stack, old_stack));
}
