/* The kernel does not tell a blocked thread's frame pointer. Code that is compiled with -O0, with
 * frame pointers or with arrays of variable size cannot be unwound without it, unless a callee has
 * saved it. It is then searched for on the stack. */
#pragma once

#include "collect/stack/unwind/unwinder.h"

enum {
    UNKNOWN_REGISTER = 1, /* Misaligned, so that nothing can be read through it. */
};

/* Sets the register if it is needed and can be found. */
void frame_pointer_search(Unwinder *unwinder, FrameState *state);
