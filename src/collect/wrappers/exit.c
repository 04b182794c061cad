/* Wraps the ways to end the process that run no exit handlers. */

#include "collect/runtime/next_functions.h"
#include "collect/runtime/runtime.h"
#include "collect/wrappers/seccomp.h"

#include <stdlib.h>

static _Noreturn void finish_and_exit(int status)
{
    if (!seccomp_forget_child())
        runtime_finish(status & 0xff);
    next_functions()->_exit(status);
    __builtin_unreachable();
}

EXPORTED void _exit(int status)
{
    finish_and_exit(status);
}

EXPORTED void _Exit(int status)
{
    finish_and_exit(status);
}
