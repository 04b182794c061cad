/* Wraps the call by which a program could take the sampler's signal stack away. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/signals/signal_stack.h"

#include <errno.h>

EXPORTED int sigaltstack(const stack_t *stack, stack_t *old_stack)
{
    int error = signal_stack_change(stack, old_stack);
    if (error == 0)
        return 0;
    errno = error;
    return -1;
}
