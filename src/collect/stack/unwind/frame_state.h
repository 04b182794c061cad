/* The registers of the frame being unwound, and reads of memory that cannot fault. */
#pragma once

#include "collect/runtime/system/arch.h"

#include <stdbool.h>

typedef struct {
    uintptr_t registers[ARCH_REGISTER_COUNT];

    /* The last run of pages that the kernel has vouched for. */
    uintptr_t readable_page;
    uintptr_t further_readable_pages;

    /* For the stack of another thread, which may unmap it at any moment; or NULL. */
    bool (*read)(uintptr_t address, uintptr_t *value);
} FrameState;

void frame_state_init(FrameState *state, const ucontext_t *context);

/* The slow half of frame_state_read(). */
bool frame_state_read_unknown(FrameState *state, uintptr_t address, uintptr_t *value);

/* False for an address that is misaligned or cannot be read. */
static inline bool frame_state_read(FrameState *state, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value != 0)
        return false;
    if (state->read != NULL ||
        address / ARCH_SMALLEST_PAGE_SIZE - state->readable_page > state->further_readable_pages)
        return frame_state_read_unknown(state, address, value);

    *value = *(const uintptr_t *)address;
    return true;
}
