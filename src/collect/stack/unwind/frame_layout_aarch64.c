#include "collect/stack/unwind/frame_layout.h"

#include <string.h>

enum {
    INSTRUCTION_SIZE = 4,
    FIRST_CALLEE_SAVED = 19,
    FRAME_POINTER = 29,
};

static uint32_t field(uint32_t word, unsigned first, unsigned count)
{
    return word >> first & ((1U << count) - 1);
}

static int64_t signed_field(uint32_t word, unsigned first, unsigned count)
{
    int64_t value = field(word, first, count);
    return value >= 1 << (count - 1) ? value - (1 << count) : value;
}

FrameLayout frame_layout_at_entry(void)
{
    return (FrameLayout){
        .has_depth = true, .copy = NO_REGISTER, .return_register = ARCH_LINK_REGISTER};
}

static void save(FrameLayout *layout, uint32_t number, int64_t depth)
{
    if (number >= FIRST_CALLEE_SAVED && number <= ARCH_LINK_REGISTER)
        frame_layout_save(layout, (int)number, depth);
}

/* add and sub with an immediate, which also copy the stack pointer. */
static void apply_addition(FrameLayout *layout, uint32_t word)
{
    int to = (int)field(word, 0, 5);
    int from = (int)field(word, 5, 5);
    int64_t amount = (int64_t)field(word, 10, 12) << 12 * field(word, 22, 1);
    int64_t growth = field(word, 30, 1) != 0 ? amount : -amount;

    if (to == ARCH_STACK_POINTER && from == ARCH_STACK_POINTER) {
        layout->depth += growth;
    } else if (to == ARCH_STACK_POINTER) {
        layout->has_depth = from == layout->copy;
        layout->depth = layout->copy_depth + growth;
    } else if (from == ARCH_STACK_POINTER && to >= FIRST_CALLEE_SAVED && layout->has_depth &&
               !layout->is_frame_pointer) {
        layout->copy = to;
        layout->copy_depth = layout->depth + growth;
        layout->is_frame_pointer = to == FRAME_POINTER;
    }
}

/* A load or store at the stack pointer, of one register or two. Its mode is 1 if it moves the
 * pointer afterwards, and 3 if before. */
static void apply_transfer(FrameLayout *layout, uint32_t word, int64_t offset, unsigned mode,
                           bool is_pair)
{
    bool is_of_integers = field(word, 26, 1) == 0 && field(word, 31, 1) == 1;
    bool is_store = field(word, 22, 1) == 0;
    int64_t depth = layout->depth - (mode == 1 ? 0 : offset);

    if (is_of_integers && is_store)
        save(layout, field(word, 0, 5), depth);
    if (is_of_integers && is_store && is_pair)
        save(layout, field(word, 10, 5), depth - (int64_t)sizeof(uintptr_t));
    if (is_of_integers && !is_store && (int)field(word, 0, 5) == layout->copy) {
        layout->copy = NO_REGISTER;
        layout->is_frame_pointer = false;
    }
    if (mode == 1 || mode == 3)
        layout->depth -= offset;
}

static void apply_at_stack_pointer(FrameLayout *layout, uint32_t word)
{
    bool is_pair = (word & 0x3a000000) == 0x28000000;
    bool has_scaled_offset = (word & 0xff800000) == 0xf9000000;
    bool has_plain_offset = (word & 0x3b200000) == 0x38000000;

    if (is_pair) {
        unsigned scale = field(word, 26, 1) != 0 ? field(word, 30, 2) : field(word, 31, 1);
        apply_transfer(layout, word, signed_field(word, 15, 7) * (4 << scale), field(word, 23, 2),
                       true);
    } else if (has_scaled_offset) {
        apply_transfer(layout, word, 8 * (int64_t)field(word, 10, 12), 0, false);
    } else if (has_plain_offset) {
        apply_transfer(layout, word, signed_field(word, 12, 9), field(word, 10, 2), false);
    }
}

/* add and sub with a register, and with a mask, and addvl. */
static bool computes_stack_pointer(uint32_t word)
{
    return field(word, 0, 5) == ARCH_STACK_POINTER &&
           ((word & 0xbfe00000) == 0x8b200000 || (word & 0xff800000) == 0x92000000 ||
            (word & 0xffa0f800) == 0x04205000);
}

static InstructionFlow flow_of(uint32_t word)
{
    bool is_conditional = (word & 0xff000000) == 0x54000000 || (word & 0x7c000000) == 0x34000000;
    bool leaves = (word & 0xfc000000) == 0x14000000 || (word & 0xffbf0000) == 0xd61f0000;

    if (is_conditional)
        return FLOW_MAY_BRANCH;
    return leaves ? FLOW_LEAVES : FLOW_GOES_ON;
}

size_t frame_layout_apply(FrameLayout *layout, const uint8_t *code, size_t size,
                          InstructionFlow *flow)
{
    uint32_t word = 0;
    if (size < INSTRUCTION_SIZE)
        return 0;
    memcpy(&word, code, sizeof word);

    if ((word & 0xbf800000) == 0x91000000)
        apply_addition(layout, word);
    else if (computes_stack_pointer(word))
        layout->has_depth = false;
    else if (field(word, 5, 5) == ARCH_STACK_POINTER)
        apply_at_stack_pointer(layout, word);
    *flow = flow_of(word);
    return INSTRUCTION_SIZE;
}

/* bl, or blr with or without authentication. */
bool frame_layout_ends_in_call(const uint8_t code[CALL_CHECK_SIZE])
{
    uint32_t word = 0;
    memcpy(&word, code + CALL_CHECK_SIZE - sizeof word, sizeof word);
    return (word & 0xfc000000) == 0x94000000 || (word & 0xfeff0000) == 0xd63f0000;
}
