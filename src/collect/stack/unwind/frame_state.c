#include "collect/stack/unwind/frame_state.h"

#include "collect/runtime/system/safe_memory.h"

void frame_state_init(FrameState *state, const ucontext_t *context)
{
    arch_read_registers(context, state->registers);
    state->readable_page = UINTPTR_MAX;
    state->read = NULL;
}

bool frame_state_read(FrameState *state, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value != 0)
        return false;
    if (state->read != NULL)
        return state->read(address, value);

    uintptr_t page = address / ARCH_SMALLEST_PAGE_SIZE;
    if (page != state->readable_page) {
        if (!safe_memory_is_readable(address))
            return false;
        state->readable_page = page;
    }
    *value = *(const uintptr_t *)address;
    return true;
}
