#include "collect/stack/unwind/prologue.h"

#include "collect/runtime/system/safe_memory.h"
#include "collect/stack/unwind/frame_layout.h"

#include <string.h>

enum {
    /* Beyond this, a routine is taken to leave its stack as it is. */
    LONGEST_PROLOGUE = 512,
};

static FrameLayout follow(const uint8_t *code, size_t size)
{
    FrameLayout layout = frame_layout_at_entry();
    FrameLayout at_branch = layout;
    InstructionFlow flow = FLOW_GOES_ON;

    for (size_t length = 0; (length = frame_layout_apply(&layout, code, size, &flow)) != 0;) {
        code += length;
        size -= length;
        if (flow == FLOW_MAY_BRANCH)
            at_branch = layout;

        /* What follows an early return still has the frame that the return has taken down. */
        if (flow == FLOW_LEAVES && layout.has_depth &&
            layout.depth == frame_layout_at_entry().depth)
            layout = at_branch;
    }
    return layout;
}

static bool follows_a_call(uintptr_t address)
{
    uint8_t code[CALL_CHECK_SIZE];
    return safe_memory_copy(code, address - sizeof code, sizeof code) &&
           frame_layout_ends_in_call(code);
}

static bool leave_from(const FrameLayout *layout, int base, int64_t depth, FrameState *state)
{
    uintptr_t caller[ARCH_REGISTER_COUNT];
    memcpy(caller, state->registers, sizeof caller);
    uintptr_t top = state->registers[base] + depth;
    if (top < state->registers[ARCH_STACK_POINTER])
        return false;

    for (int i = 0; i < ARCH_REGISTER_COUNT; i++) {
        if (layout->saved_depths[i] != 0 &&
            !frame_state_read(state, top - layout->saved_depths[i], &caller[i]))
            return false;
    }
    caller[ARCH_STACK_POINTER] = top;
    caller[ARCH_PROGRAM_COUNTER] = arch_plain_address(caller[layout->return_register]);
    if (!follows_a_call(caller[ARCH_PROGRAM_COUNTER]))
        return false;

    memcpy(state->registers, caller, sizeof caller);
    return true;
}

bool prologue_leave(uintptr_t start, uintptr_t address, FrameState *state)
{
    uint8_t code[LONGEST_PROLOGUE];
    size_t size = address - start < sizeof code ? address - start : sizeof code;
    if (!safe_memory_copy(code, start, size))
        return false;

    /* Any copy but a frame pointer may be a mere pointer to a buffer, which has moved on since. */
    FrameLayout layout = follow(code, size);
    if (layout.copy != NO_REGISTER && (layout.is_frame_pointer || !layout.has_depth) &&
        leave_from(&layout, layout.copy, layout.copy_depth, state))
        return true;
    return layout.has_depth && leave_from(&layout, ARCH_STACK_POINTER, layout.depth, state);
}
