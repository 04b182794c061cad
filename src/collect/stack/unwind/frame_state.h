/* The registers of the frame being unwound, and reads of memory that cannot fault. */
#pragma once

#include "collect/runtime/system/arch.h"

#include <stdbool.h>

typedef struct {
    uintptr_t registers[ARCH_REGISTER_COUNT];
    uintptr_t readable_page; /* The last one that the kernel vouched for. */

    /* For the stack of another thread, which may unmap it at any moment; or NULL. */
    bool (*read)(uintptr_t address, uintptr_t *value);
} FrameState;

void frame_state_init(FrameState *state, const ucontext_t *context);

/* False for an address that is misaligned or cannot be read. */
bool frame_state_read(FrameState *state, uintptr_t address, uintptr_t *value);
