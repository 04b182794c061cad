#include "collect/blocked/frame_pointer_search.h"

#include "collect/blocked/call_check_x86_64.h"

#include <string.h>

enum {
    FRAME_POINTER = 6,
    FRAME_ALIGNMENT = 16,
    MOST_STEPS = 8192,
    CHECKED_CALLS = 5,
    PROLOGUE_SIZE = 64,
    LONGEST_SEARCH = 8 << 20, /* The usual limit of a stack. */

    /* sub $size, %rsp */
    WIDE_OPERAND = 0x48,
    WITH_BYTE = 0x83,
    WITH_FOUR_BYTES = 0x81,
    SUBTRACT_FROM_STACK_POINTER = 0xec,
    ADD_TO_STACK_POINTER = 0xc4,
};

/* A frame, and the address in it to look up. */
typedef struct {
    FrameState state;
    uintptr_t address;
} Position;

static UnwindStep step(Unwinder *unwinder, Position *position)
{
    CodeAddress code = 0;
    UnwindStep result = unwinder_step(unwinder, &position->state, position->address, &code);
    uintptr_t next = position->state.registers[ARCH_PROGRAM_COUNTER];

    if (result == STEP_FAILED || result == STEP_WAS_OUTERMOST)
        return result;
    position->address = result == STEP_TO_CALLER ? next - 1 : next;
    return next != 0 ? result : STEP_WAS_OUTERMOST;
}

/* False if the walk ends, or learns the register, before it needs it. */
static bool find_frame_that_needs_it(Unwinder *unwinder, Position *position)
{
    for (int i = 0; i < MOST_STEPS && position->state.registers[FRAME_POINTER] == UNKNOWN_REGISTER;
         i++) {
        UnwindStep result = step(unwinder, position);
        if (result == STEP_FAILED || result == STEP_WAS_OUTERMOST)
            return result == STEP_FAILED;
    }
    return false;
}

/* What the prologue takes for local variables. Return addresses in there are stale. */
static uintptr_t fixed_frame_size(const FrameDescription *function)
{
    const uint8_t *code = (const uint8_t *)function->function_start;

    for (size_t i = 0; i < PROLOGUE_SIZE && i + 3 + sizeof(uint32_t) <= function->function_size;
         i++) {
        if (code[i] != WIDE_OPERAND)
            continue;
        if (code[i + 1] == WITH_BYTE && code[i + 2] == SUBTRACT_FROM_STACK_POINTER)
            return code[i + 3];
        if (code[i + 1] == WITH_BYTE && code[i + 2] == ADD_TO_STACK_POINTER && code[i + 3] == 0x80)
            return code[i + 3];
        if (code[i + 1] == WITH_FOUR_BYTES && code[i + 2] == SUBTRACT_FROM_STACK_POINTER) {
            uint32_t size = 0;
            memcpy(&size, code + i + 3, sizeof size);
            return size;
        }
    }
    return 0;
}

/* The first calls must fit, and the walk must reach the outermost frame. */
static bool is_sound(Unwinder *unwinder, Position position)
{
    for (int i = 0; i < MOST_STEPS; i++) {
        FrameDescription callee;
        bool is_checked = i < CHECKED_CALLS && call_check_find_function(position.address, &callee);
        UnwindStep result = step(unwinder, &position);

        /* Generated code has no tables, and ends the true walk too. */
        if (result == STEP_FAILED)
            return i >= CHECKED_CALLS;
        if (result == STEP_WAS_OUTERMOST)
            return i > 0;
        if (result == STEP_TO_CALLER && is_checked &&
            !call_check_may_return_to(&callee, position.address + 1))
            return false;
    }
    return true;
}

void frame_pointer_search(Unwinder *unwinder, FrameState *state)
{
    Position frame = {*state, state->registers[ARCH_PROGRAM_COUNTER]};
    FrameDescription function;
    if (!find_frame_that_needs_it(unwinder, &frame) ||
        !call_check_find_function(frame.address, &function))
        return;

    uintptr_t first = frame.state.registers[ARCH_STACK_POINTER] + fixed_frame_size(&function);
    first += -first % FRAME_ALIGNMENT;

    for (uintptr_t candidate = first; candidate - first < LONGEST_SEARCH;
         candidate += FRAME_ALIGNMENT) {
        uintptr_t return_address = 0;
        if (!frame_state_read(&frame.state, candidate + sizeof candidate, &return_address))
            return;

        frame.state.registers[FRAME_POINTER] = candidate;
        if (call_check_may_return_to(&function, return_address) && is_sound(unwinder, frame)) {
            state->registers[FRAME_POINTER] = candidate;
            return;
        }
    }
}
