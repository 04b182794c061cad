/* Wraps longjmp, to note when the calls that it leaves have ended. */

#include "collect/calls/tracer.h"
#include "collect/runtime/next_functions.h"
#include "collect/runtime/system/arch.h"

#define JUMP(name)                                                                                 \
    EXPORTED void name(jmp_buf target, int value)                                                  \
    {                                                                                              \
        if (tracer_own() != NULL)                                                                  \
            tracer_own()->jumped_at = arch_ticks();                                                \
        next_functions()->name(target, value);                                                     \
        __builtin_unreachable();                                                                   \
    }

JUMP(longjmp)
JUMP(_longjmp)
JUMP(siglongjmp)
JUMP(__longjmp_chk)
