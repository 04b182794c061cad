/* What a routine has done to the stack so far. Each processor reads its own instructions, in
 * frame_layout_NAME.c. */
#pragma once

#include "collect/runtime/system/arch.h"

enum {
    NO_REGISTER = -1,
    CALL_CHECK_SIZE = 8,
};

/* A depth is in bytes below the caller's stack pointer at the call. Registers have DWARF's numbers.
 */
typedef struct {
    bool has_depth; /* Not once the stack has been aligned, or has grown by a variable. */
    int64_t depth;  /* Of the stack pointer. */

    int copy; /* A register that holds an earlier stack pointer, or NO_REGISTER. */
    int64_t copy_depth;
    bool is_frame_pointer;

    int32_t saved_depths[ARCH_REGISTER_COUNT]; /* 0 for a register that is not saved. */
    int return_register;
} FrameLayout;

typedef enum {
    FLOW_GOES_ON,
    FLOW_MAY_BRANCH,
    FLOW_LEAVES, /* The next instruction is reached only by a branch. */
} InstructionFlow;

FrameLayout frame_layout_at_entry(void);

/* Applies the first instruction in `code`, and returns its length; 0 if it is cut off or unknown.
 */
size_t frame_layout_apply(FrameLayout *layout, const uint8_t *code, size_t size,
                          InstructionFlow *flow);

/* Whether the last instruction in these bytes can be a call. */
bool frame_layout_ends_in_call(const uint8_t code[CALL_CHECK_SIZE]);

/* Only the first save holds the caller's value. */
static inline void frame_layout_save(FrameLayout *layout, int number, int64_t depth)
{
    if (layout->has_depth && layout->saved_depths[number] == 0 && depth > 0 && depth <= INT32_MAX)
        layout->saved_depths[number] = (int32_t)depth;
}
