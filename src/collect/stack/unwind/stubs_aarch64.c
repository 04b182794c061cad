/* On aarch64 both are known by their instructions. The trampoline's tables are missing or, before
 * Linux 5.8, skip the interrupted routine. */

#include "collect/stack/unwind/stubs.h"

#include "collect/runtime/system/safe_memory.h"
#include <signal.h>
#include <string.h>

#define LOAD_SIGRETURN_NUMBER 0xd2801168 /* mov x8, #139 */
#define PUSH_FOR_RESOLVER 0xa9bf7bf0     /* stp x16, x30, [sp, #-16]! */
#define JUMP_TO_TARGET 0xd61f0220        /* br x17 */
#define LOAD_PAGE_OF_SLOT 0x90000010     /* adrp x16, ... */
#define LOAD_PAGE_FIXED_BITS 0x9f00001f
#define LANDING_PAD 0xd503245f /* bti c */

enum {
    INSTRUCTION_SIZE = 4,
    PUSHED_FOR_RESOLVER = 16,

    /* adrp, ldr, add, perhaps autia1716, br. */
    SHORTEST_JUMP = 4,
    LONGEST_JUMP = 5,
};

/* What the kernel puts on the stack for a handler. */
typedef struct {
    siginfo_t info;
    ucontext_t context;
} SignalFrame;

/* 0, which is no instruction, where there is none to read. */
static uint32_t read_instruction(uintptr_t address)
{
    bool is_there = address % sizeof(uint32_t) == 0 && safe_memory_is_readable(address);
    return is_there ? *(const uint32_t *)address : 0;
}

static uint32_t instruction(uintptr_t address, int offset)
{
    return read_instruction(address + (intptr_t)offset * INSTRUCTION_SIZE);
}

static bool is_in_trampoline(uintptr_t address)
{
    uint32_t current = instruction(address, 0);
    if (current == LOAD_SIGRETURN_NUMBER)
        return instruction(address, 1) == ARCH_SYSTEM_CALL_INSTRUCTION;
    return current == ARCH_SYSTEM_CALL_INSTRUCTION &&
           instruction(address, -1) == LOAD_SIGRETURN_NUMBER;
}

bool stubs_leave_signal_trampoline(FrameState *state)
{
    if (!is_in_trampoline(state->registers[ARCH_PROGRAM_COUNTER]))
        return false;

    /* x0 to x30, sp and pc follow one another there as in DWARF. */
    uintptr_t saved =
        state->registers[ARCH_STACK_POINTER] + offsetof(SignalFrame, context.uc_mcontext.regs);
    uintptr_t registers[ARCH_REGISTER_COUNT];
    for (size_t i = 0; i < ARCH_REGISTER_COUNT; i++) {
        if (!frame_state_read(state, saved + i * sizeof *registers, &registers[i]))
            return false;
    }
    memcpy(state->registers, registers, sizeof registers);
    return true;
}

/* Whether the instructions from here on load a slot and jump to what it holds. */
static bool starts_jump(uintptr_t address, int offset)
{
    return (instruction(address, offset) & LOAD_PAGE_FIXED_BITS) == LOAD_PAGE_OF_SLOT &&
           (instruction(address, offset + SHORTEST_JUMP - 1) == JUMP_TO_TARGET ||
            instruction(address, offset + LONGEST_JUMP - 1) == JUMP_TO_TARGET);
}

static void return_by_link(FrameState *state, uintptr_t pushed)
{
    state->registers[ARCH_STACK_POINTER] += pushed;
    state->registers[ARCH_PROGRAM_COUNTER] = state->registers[ARCH_LINK_REGISTER];
}

bool stubs_leave_plt(FrameState *state)
{
    uintptr_t address = state->registers[ARCH_PROGRAM_COUNTER];

    int start = instruction(address, 0) == LANDING_PAD ? 1 : 0;
    if (instruction(address, start) == PUSH_FOR_RESOLVER)
        start++;

    for (int offset = start; offset > -LONGEST_JUMP; offset--) {
        if (starts_jump(address, offset)) {
            bool has_pushed = offset <= 0 && instruction(address, offset - 1) == PUSH_FOR_RESOLVER;
            return_by_link(state, has_pushed ? PUSHED_FOR_RESOLVER : 0);
            return true;
        }
    }
    return false;
}

/* glibc's resolver says where the PLT has pushed the return address, but leaves that push out of
 * its frame. No other routine keeps its return address in its caller's frame. */
void stubs_mend_row(RuleRow *row)
{
    const Rule *link = &row->registers[ARCH_LINK_REGISTER];
    if (row->cfa.kind != RULE_IS_REGISTER_OFFSET || row->cfa.base_register != ARCH_STACK_POINTER ||
        link->kind != RULE_AT_CFA_OFFSET || link->offset != sizeof(uintptr_t))
        return;

    row->cfa.offset += PUSHED_FOR_RESOLVER;
    for (size_t i = 0; i < ARCH_REGISTER_COUNT; i++) {
        if (row->registers[i].kind == RULE_AT_CFA_OFFSET)
            row->registers[i].offset -= PUSHED_FOR_RESOLVER;
    }
}

bool stubs_is_after_system_call(const ucontext_t *context)
{
    return read_instruction(context->uc_mcontext.pc - sizeof(uint32_t)) ==
           ARCH_SYSTEM_CALL_INSTRUCTION;
}
