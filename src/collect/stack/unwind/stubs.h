/* Steps through the code of the kernel and the linker that has no unwind tables. */
#pragma once

#include "collect/stack/unwind/cfi.h"
#include "collect/stack/unwind/frame_state.h"

/* Each leaves the state alone, and is false, unless the program counter is in such code. */
bool stubs_leave_signal_trampoline(FrameState *state);
bool stubs_leave_plt(FrameState *state);

/* For the routine that a PLT entry jumps to before its first call. */
void stubs_mend_row(RuleRow *row);

/* Whether the thread was interrupted on its way out of the kernel. */
bool stubs_is_after_system_call(const ucontext_t *context);
