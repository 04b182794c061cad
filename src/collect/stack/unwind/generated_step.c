#include "collect/stack/unwind/generated_step.h"

#include "collect/runtime/modules/generated_routines.h"
#include "collect/runtime/modules/loaded_object.h"
#include "collect/stack/unwind/prologue.h"

enum {
    LARGEST_FRAME = 1024 * 1024,
};

static bool is_known_code(uintptr_t address)
{
    LoadedObject object;
    return generated_routines_find(address) != NULL || object_lookup(address, &object);
}

static bool is_frame_above(uintptr_t frame, uintptr_t below)
{
    return frame >= below && frame - below <= LARGEST_FRAME;
}

/* The register may hold anything, so what it points at must look like a frame's record. */
static bool follow_frame_pointer(FrameState *state)
{
    uintptr_t *registers = state->registers;
    uintptr_t frame = registers[ARCH_FRAME_POINTER];
    uintptr_t record_end = frame + 2 * sizeof(uintptr_t);
    uintptr_t outer_frame = 0;
    uintptr_t return_address = 0;
    if (!is_frame_above(frame, registers[ARCH_STACK_POINTER]) ||
        !frame_state_read(state, frame, &outer_frame) ||
        !frame_state_read(state, frame + sizeof(uintptr_t), &return_address))
        return false;

    return_address = arch_plain_address(return_address);
    if (return_address < ARCH_SMALLEST_PAGE_SIZE ||
        !(is_frame_above(outer_frame, record_end) || is_known_code(return_address)))
        return false;

    registers[ARCH_FRAME_POINTER] = outer_frame;
    registers[ARCH_STACK_POINTER] = record_end;
    registers[ARCH_PROGRAM_COUNTER] = return_address;
    return true;
}

bool generated_step(uintptr_t address, FrameState *state)
{
    const GeneratedRoutine *routine = generated_routines_meet(address);
    if (routine != NULL && routine->is_from_object_file &&
        prologue_leave(routine->start, address, state))
        return true;
    return follow_frame_pointer(state);
}
