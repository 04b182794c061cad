#include "collect/stack/unwind/frame_state.h"

#include "collect/runtime/system/safe_memory.h"

void frame_state_init(FrameState *state, const ucontext_t *context)
{
    arch_read_registers(context, state->registers);
    state->readable_page = UINTPTR_MAX;
    state->further_readable_pages = 0;
    state->read = NULL;
}

bool frame_state_read_unknown(FrameState *state, uintptr_t address, uintptr_t *value)
{
    if (state->read != NULL)
        return state->read(address, value);
    if (!safe_memory_is_readable(address))
        return false;

    /* A frame's saved registers are read in any order, and may lie on two pages. */
    uintptr_t page = address / ARCH_SMALLEST_PAGE_SIZE;
    bool is_above = page == state->readable_page + state->further_readable_pages + 1;
    bool is_below = page + 1 == state->readable_page;
    state->further_readable_pages = is_above || is_below ? state->further_readable_pages + 1 : 0;
    if (!is_above)
        state->readable_page = page;

    *value = *(const uintptr_t *)address;
    return true;
}
