/* On x86-64, libc describes its signal trampoline, and the linker its PLT. */

#include "collect/stack/unwind/stubs.h"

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

/* The syscall instruction leaves its return address in rcx. */
bool stubs_is_after_system_call(const ucontext_t *context)
{
    return context->uc_mcontext.gregs[REG_RCX] == context->uc_mcontext.gregs[REG_RIP];
}
