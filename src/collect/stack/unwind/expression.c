#include "collect/stack/unwind/expression.h"

#include <dwarf.h>

enum {
    MAX_OPERANDS = 16,
    MAX_STEPS = 256, /* A branch can loop. */
};

typedef struct {
    Cursor code; /* Its `failed` stands for the whole evaluation. */
    const uint8_t *start;
    FrameState *state;
    uintptr_t operands[MAX_OPERANDS];
    unsigned count;
} Evaluation;

static void push(Evaluation *evaluation, uintptr_t value)
{
    if (evaluation->count == MAX_OPERANDS)
        evaluation->code.failed = true;
    else
        evaluation->operands[evaluation->count++] = value;
}

static uintptr_t peek(Evaluation *evaluation, unsigned depth)
{
    if (depth < evaluation->count)
        return evaluation->operands[evaluation->count - 1 - depth];
    evaluation->code.failed = true;
    return 0;
}

static uintptr_t pop(Evaluation *evaluation)
{
    uintptr_t value = peek(evaluation, 0);
    if (evaluation->count > 0)
        evaluation->count--;
    return value;
}

static void push_register(Evaluation *evaluation, uint64_t number)
{
    int64_t offset = cursor_sleb(&evaluation->code);
    if (number < ARCH_REGISTER_COUNT)
        push(evaluation, evaluation->state->registers[number] + offset);
    else
        evaluation->code.failed = true;
}

static void dereference(Evaluation *evaluation)
{
    uintptr_t value = 0;
    uintptr_t address = pop(evaluation);
    if (address == 0 || !frame_state_read(evaluation->state, address, &value))
        evaluation->code.failed = true;
    push(evaluation, value);
}

static void branch(Evaluation *evaluation, bool taken)
{
    Cursor *code = &evaluation->code;
    int64_t distance = cursor_signed(code, 2);
    if (!taken)
        return;
    if (distance < evaluation->start - code->next || distance > code->end - code->next)
        code->failed = true;
    else
        code->next += distance;
}

static void swap(Evaluation *evaluation)
{
    uintptr_t top = pop(evaluation);
    uintptr_t below = pop(evaluation);
    push(evaluation, top);
    push(evaluation, below);
}

static uintptr_t combine(Evaluation *evaluation, uint8_t opcode)
{
    uintptr_t right = pop(evaluation);
    uintptr_t left = pop(evaluation);

    switch (opcode) {
    case DW_OP_plus:
        return left + right;
    case DW_OP_minus:
        return left - right;
    case DW_OP_mul:
        return left * right;
    case DW_OP_and:
        return left & right;
    case DW_OP_or:
        return left | right;
    case DW_OP_xor:
        return left ^ right;
    case DW_OP_shl:
        return right < 64 ? left << right : 0;
    case DW_OP_shr:
        return right < 64 ? left >> right : 0;
    case DW_OP_eq:
        return left == right;
    case DW_OP_ne:
        return left != right;
    case DW_OP_lt:
        return (intptr_t)left < (intptr_t)right;
    case DW_OP_le:
        return (intptr_t)left <= (intptr_t)right;
    case DW_OP_gt:
        return (intptr_t)left > (intptr_t)right;
    case DW_OP_ge:
        return (intptr_t)left >= (intptr_t)right;
    default:
        evaluation->code.failed = true;
        return 0;
    }
}

static bool push_constant(Evaluation *evaluation, uint8_t opcode)
{
    Cursor *code = &evaluation->code;

    if (opcode >= DW_OP_lit0 && opcode <= DW_OP_lit31) {
        push(evaluation, opcode - DW_OP_lit0);
    } else if (opcode >= DW_OP_const1u && opcode <= DW_OP_const8s) {
        /* These come as unsigned and signed pairs of 1, 2, 4 and 8 bytes. */
        unsigned index = opcode - DW_OP_const1u;
        size_t size = (size_t)1 << (index / 2);
        bool is_signed = index % 2 == 1;
        push(evaluation,
             is_signed ? (uintptr_t)cursor_signed(code, size) : cursor_unsigned(code, size));
    } else if (opcode == DW_OP_constu) {
        push(evaluation, cursor_uleb(code));
    } else if (opcode == DW_OP_consts) {
        push(evaluation, (uintptr_t)cursor_sleb(code));
    } else {
        return false;
    }
    return true;
}

static void run_operation(Evaluation *evaluation, uint8_t opcode)
{
    Cursor *code = &evaluation->code;

    if (push_constant(evaluation, opcode))
        return;
    if (opcode >= DW_OP_breg0 && opcode <= DW_OP_breg31) {
        push_register(evaluation, opcode - DW_OP_breg0);
        return;
    }

    switch (opcode) {
    case DW_OP_nop:
        break;
    case DW_OP_bregx:
        push_register(evaluation, cursor_uleb(code));
        break;
    case DW_OP_deref:
        dereference(evaluation);
        break;
    case DW_OP_dup:
        push(evaluation, peek(evaluation, 0));
        break;
    case DW_OP_over:
        push(evaluation, peek(evaluation, 1));
        break;
    case DW_OP_pick:
        push(evaluation, peek(evaluation, cursor_unsigned(code, 1)));
        break;
    case DW_OP_drop:
        pop(evaluation);
        break;
    case DW_OP_swap:
        swap(evaluation);
        break;
    case DW_OP_neg:
        push(evaluation, -pop(evaluation));
        break;
    case DW_OP_not:
        push(evaluation, ~pop(evaluation));
        break;
    case DW_OP_plus_uconst:
        push(evaluation, pop(evaluation) + cursor_uleb(code));
        break;
    case DW_OP_skip:
        branch(evaluation, true);
        break;
    case DW_OP_bra:
        branch(evaluation, pop(evaluation) != 0);
        break;
    default:
        push(evaluation, combine(evaluation, opcode));
    }
}

bool expression_evaluate(Cursor code, FrameState *state, uintptr_t first_operand, uintptr_t *result)
{
    Evaluation evaluation = {.code = code, .start = code.next, .state = state};
    push(&evaluation, first_operand);

    for (unsigned steps = 0; cursor_has_more(&evaluation.code); steps++) {
        if (steps == MAX_STEPS)
            return false;
        run_operation(&evaluation, cursor_unsigned(&evaluation.code, 1));
    }
    *result = pop(&evaluation);
    return !evaluation.code.failed;
}
