/* On x86-64, libc describes its signal trampoline, and the linker its PLT. */

#include "collect/runtime/unwind/stubs.h"

bool stubs_leave_signal_trampoline(FrameState *state)
{
    return false;
}

bool stubs_leave_plt(FrameState *state)
{
    return false;
}

void stubs_mend_row(RuleRow *row)
{
}
