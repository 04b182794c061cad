#include "collect/stack/unwind/frame_layout.h"

#include "collect/stack/unwind/x86_instruction.h"

/* Registers by the numbers of the encoding. */
enum {
    RBX = 3,
    RSP = 4,
    RBP = 5,
    R12 = 12,
};

/* Opcodes, and the operations that ModRM's middle field picks within a group. */
enum {
    PUSH_FIRST = 0x50,
    POP_FIRST = 0x58,
    PUSH_IMMEDIATE = 0x68,
    PUSH_BYTE = 0x6a,
    ARITHMETIC_WITH_IMMEDIATE = 0x81,
    ARITHMETIC_WITH_BYTE = 0x83,
    STORE = 0x89,
    LOAD = 0x8b,
    LOAD_ADDRESS = 0x8d,
    LEAVE = 0xc9,
    DIRECT_CALL = 0xe8,
    INDIRECT_GROUP = 0xff,

    GROUP_ADD = 0,
    GROUP_CALL = 2,
    GROUP_JUMP = 4,
    GROUP_SUBTRACT = 5,
    GROUP_PUSH = 6,
    GROUP_COMPARE = 7,
};

static int dwarf_number(int encoded)
{
    static const uint8_t numbers[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return encoded < 8 ? numbers[encoded] : encoded;
}

static bool is_callee_saved(int encoded)
{
    return encoded == RBX || encoded == RBP || encoded >= R12;
}

FrameLayout frame_layout_at_entry(void)
{
    return (FrameLayout){.has_depth = true,
                         .depth = sizeof(uintptr_t),
                         .copy = NO_REGISTER,
                         .saved_depths[ARCH_PROGRAM_COUNTER] = sizeof(uintptr_t),
                         .return_register = ARCH_PROGRAM_COUNTER};
}

static void save(FrameLayout *layout, int encoded, int64_t depth)
{
    if (is_callee_saved(encoded))
        frame_layout_save(layout, dwarf_number(encoded), depth);
}

/* A register that calls may change does not displace an earlier copy. */
static void copy_stack_pointer(FrameLayout *layout, int encoded)
{
    if (!layout->has_depth || layout->is_frame_pointer ||
        (layout->copy != NO_REGISTER && !is_callee_saved(encoded)))
        return;

    layout->copy = dwarf_number(encoded);
    layout->copy_depth = layout->depth;
    layout->is_frame_pointer =
        encoded == RBP && layout->saved_depths[layout->copy] == layout->depth;
}

static void set_stack_pointer(FrameLayout *layout, int encoded, int64_t offset)
{
    if (encoded == RSP) {
        layout->depth -= offset;
        return;
    }
    layout->has_depth = encoded != X86_NO_BASE && dwarf_number(encoded) == layout->copy;
    layout->depth = layout->copy_depth - offset;
}

static void move_register(FrameLayout *layout, int from, int to)
{
    if (to == RSP)
        set_stack_pointer(layout, from, 0);
    else if (from == RSP)
        copy_stack_pointer(layout, to);
}

static void apply_immediate(FrameLayout *layout, int operation, int64_t value)
{
    if (operation == GROUP_SUBTRACT)
        layout->depth += value;
    else if (operation == GROUP_ADD)
        layout->depth -= value;
    else if (operation != GROUP_COMPARE)
        layout->has_depth = false;
}

/* Of add, or, and, sub and their like, between two operands. */
static bool computes_stack_pointer(const X86Instruction *instruction)
{
    enum {
        FIRST_COMPARISON = 0x38,
        TO_OPERAND = 1,
        TO_REGISTER = 3
    };
    unsigned form = instruction->opcode & 7;

    return instruction->opcode < FIRST_COMPARISON &&
           ((form == TO_OPERAND && !instruction->is_memory && instruction->base == RSP) ||
            (form == TO_REGISTER && instruction->reg == RSP));
}

static void apply_wide(FrameLayout *layout, const X86Instruction *instruction)
{
    switch (instruction->opcode) {
    case ARITHMETIC_WITH_IMMEDIATE:
    case ARITHMETIC_WITH_BYTE:
        if (!instruction->is_memory && instruction->base == RSP)
            apply_immediate(layout, instruction->reg & 7, instruction->immediate);
        break;
    case STORE:
        if (!instruction->is_memory)
            move_register(layout, instruction->reg, instruction->base);
        else if (instruction->base == RSP)
            save(layout, instruction->reg, layout->depth - instruction->displacement);
        break;
    case LOAD:
        if (!instruction->is_memory)
            move_register(layout, instruction->base, instruction->reg);
        else if (instruction->reg == RSP)
            layout->has_depth = false;
        break;
    case LOAD_ADDRESS:
        if (instruction->reg == RSP)
            set_stack_pointer(layout, instruction->base, instruction->displacement);
        break;
    default:
        layout->has_depth &= !computes_stack_pointer(instruction);
    }
}

static void pop(FrameLayout *layout, int encoded)
{
    layout->depth -= (int64_t)sizeof(uintptr_t);
    if (dwarf_number(encoded) == layout->copy) {
        layout->copy = NO_REGISTER;
        layout->is_frame_pointer = false;
    }
}

static void apply(FrameLayout *layout, const X86Instruction *instruction)
{
    uint8_t opcode = instruction->opcode;

    if ((opcode & ~7) == PUSH_FIRST) {
        layout->depth += sizeof(uintptr_t);
        save(layout, instruction->reg, layout->depth);
    } else if (opcode == PUSH_IMMEDIATE || opcode == PUSH_BYTE ||
               (opcode == INDIRECT_GROUP && (instruction->reg & 7) == GROUP_PUSH)) {
        layout->depth += sizeof(uintptr_t);
    } else if ((opcode & ~7) == POP_FIRST) {
        pop(layout, instruction->reg);
    } else if (opcode == LEAVE) {
        set_stack_pointer(layout, RBP, 0);
        pop(layout, RBP);
    } else if (instruction->is_wide) {
        apply_wide(layout, instruction);
    }
}

static InstructionFlow flow_of(const X86Instruction *instruction)
{
    enum {
        SHORT_BRANCHES = 0x70,
        NEAR_BRANCHES = 0x80,
        RETURN = 0xc3,
        JUMP = 0xe9,
        HOP = 0xeb
    };
    uint8_t opcode = instruction->opcode;

    if (instruction->map == 1 && (opcode & 0xf0) == NEAR_BRANCHES)
        return FLOW_MAY_BRANCH;
    if (instruction->map != 0)
        return FLOW_GOES_ON;
    if ((opcode & 0xf0) == SHORT_BRANCHES)
        return FLOW_MAY_BRANCH;

    bool leaves = opcode == RETURN || opcode == JUMP || opcode == HOP ||
                  (opcode == INDIRECT_GROUP && (instruction->reg & 7) == GROUP_JUMP);
    return leaves ? FLOW_LEAVES : FLOW_GOES_ON;
}

size_t frame_layout_apply(FrameLayout *layout, const uint8_t *code, size_t size,
                          InstructionFlow *flow)
{
    X86Instruction instruction;
    if (!x86_instruction_read(code, size, &instruction))
        return 0;

    if (instruction.map == 0)
        apply(layout, &instruction);
    *flow = flow_of(&instruction);
    return instruction.length;
}

bool frame_layout_ends_in_call(const uint8_t code[CALL_CHECK_SIZE])
{
    for (size_t length = 2; length < CALL_CHECK_SIZE; length++) {
        X86Instruction last;
        if (x86_instruction_read(code + CALL_CHECK_SIZE - length, length, &last) &&
            last.length == length && last.map == 0 &&
            (last.opcode == DIRECT_CALL ||
             (last.opcode == INDIRECT_GROUP && (last.reg & 7) == GROUP_CALL)))
            return true;
    }
    return false;
}
