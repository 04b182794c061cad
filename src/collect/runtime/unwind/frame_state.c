#include "collect/runtime/unwind/frame_state.h"

#include "collect/runtime/kernel.h"

#include <errno.h>

enum {
    NO_SUCH_MASK_OPERATION = -1,
};

void frame_state_init(FrameState *state, const ucontext_t *context)
{
    arch_read_registers(context, state->registers);
    state->readable_page = UINTPTR_MAX;
}

/* The kernel copies the signal set in before it rejects the operation, so the error tells whether
 * the address can be read. Unlike a thread's stack bounds, this also holds on the stacks of
 * coroutines and signal handlers, and no sandbox denies the call. */
static bool is_readable(uintptr_t address)
{
    return address != 0 && KERNEL_CALL(SYS_rt_sigprocmask, NO_SUCH_MASK_OPERATION, (long)address, 0,
                                       KERNEL_SIGNAL_SET_SIZE) == -EINVAL;
}

bool frame_state_read(FrameState *state, uintptr_t address, uintptr_t *value)
{
    if (address % sizeof *value != 0)
        return false;

    uintptr_t page = address / ARCH_SMALLEST_PAGE_SIZE;
    if (page != state->readable_page) {
        if (!is_readable(address))
            return false;
        state->readable_page = page;
    }
    *value = *(const uintptr_t *)address;
    return true;
}
