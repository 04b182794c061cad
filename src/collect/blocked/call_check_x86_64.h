/* Tells a true return address from one that an earlier call has left on the stack. With the modules
 * pinned. */
#pragma once

#include "collect/stack/unwind/eh_frame.h"

/* False unless the address lies in a function that has unwind tables, and so in code. */
bool call_check_find_function(uintptr_t address, FrameDescription *function);

/* Whether a call ends there that can have led to the function. */
bool call_check_may_return_to(const FrameDescription *function, uintptr_t return_address);
