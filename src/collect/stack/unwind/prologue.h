/* Steps out of a routine that has no unwind table, as hand-written assembly often has none, by
 * reading what its first instructions do to the stack. Searching the stack instead would find the
 * return addresses of calls that have long returned. */
#pragma once

#include "collect/stack/unwind/frame_state.h"

/* `address` is in the routine that begins at `start`. Leaves the registers alone, and is false,
 * unless the return address that is found follows a call. */
bool prologue_leave(uintptr_t start, uintptr_t address, FrameState *state);
