/* Steps out of code that a just-in-time compiler has made, which has no unwind tables of ours. */
#pragma once

#include "collect/stack/unwind/frame_state.h"

/* False, with the state as it was, if the caller cannot be found. */
bool generated_step(uintptr_t address, FrameState *state);
