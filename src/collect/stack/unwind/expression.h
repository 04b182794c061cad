/* Evaluates the DWARF expressions of PLT entries, realigned stacks and signal frames. */
#pragma once

#include "collect/stack/unwind/cursor.h"
#include "collect/stack/unwind/frame_state.h"

/* The evaluation stack starts with `first_operand` on it. */
bool expression_evaluate(Cursor code, FrameState *state, uintptr_t first_operand,
                         uintptr_t *result);
