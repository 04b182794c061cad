#include "collect/stack/unwind/cfi.h"

#include <dwarf.h>

enum {
    PACKED_OPCODE_BITS = 0xc0,
    PACKED_OPERAND_BITS = 0x3f,
    NEGATE_RETURN_ADDRESS_STATE = 0x2d, /* Of aarch64. Older versions of dwarf.h lack its name. */
};

static Rule *rule_of(CfiMachine *machine, uint64_t number)
{
    return number < ARCH_REGISTER_COUNT ? &machine->row.registers[number] : &machine->ignored;
}

/* Without a sign, so that a damaged table's product wraps. */
static int64_t scale(const CfiMachine *machine, uint64_t factor)
{
    return (int64_t)(factor * (uint64_t)machine->description->data_alignment);
}

static Rule scaled_rule(const CfiMachine *machine, RuleKind kind, uint64_t factor)
{
    return (Rule){.kind = kind, .offset = scale(machine, factor)};
}

static Rule register_rule(uint64_t number, int64_t offset)
{
    if (number >= ARCH_REGISTER_COUNT)
        return (Rule){.kind = RULE_UNDEFINED};
    return (Rule){.kind = RULE_IS_REGISTER_OFFSET, .base_register = number, .offset = offset};
}

static Rule expression_rule(RuleKind kind, Cursor *code)
{
    Cursor block = cursor_block(code, cursor_uleb(code));
    return (Rule){
        .kind = kind, .expression = block.next, .expression_size = block.end - block.next};
}

static Rule initial_rule(const CfiMachine *machine, uint64_t number)
{
    return number < ARCH_REGISTER_COUNT ? machine->initial.registers[number] : machine->ignored;
}

/* Each function below returns false for an opcode that is not of its kind. */

static bool change_register_rule(CfiMachine *machine, uint8_t opcode, Cursor *code)
{
    uint64_t number = cursor_uleb(code);
    Rule *rule = rule_of(machine, number);

    switch (opcode) {
    case DW_CFA_offset_extended:
        *rule = scaled_rule(machine, RULE_AT_CFA_OFFSET, cursor_uleb(code));
        return true;
    case DW_CFA_offset_extended_sf:
        *rule = scaled_rule(machine, RULE_AT_CFA_OFFSET, cursor_sleb(code));
        return true;
    case DW_CFA_GNU_negative_offset_extended:
        *rule = scaled_rule(machine, RULE_AT_CFA_OFFSET, -cursor_uleb(code));
        return true;
    case DW_CFA_val_offset:
        *rule = scaled_rule(machine, RULE_IS_CFA_OFFSET, cursor_uleb(code));
        return true;
    case DW_CFA_val_offset_sf:
        *rule = scaled_rule(machine, RULE_IS_CFA_OFFSET, cursor_sleb(code));
        return true;
    case DW_CFA_restore_extended:
        *rule = initial_rule(machine, number);
        return true;
    case DW_CFA_undefined:
        *rule = (Rule){.kind = RULE_UNDEFINED};
        return true;
    case DW_CFA_same_value:
        *rule = (Rule){.kind = RULE_UNCHANGED};
        return true;
    case DW_CFA_register:
        *rule = register_rule(cursor_uleb(code), 0);
        return true;
    case DW_CFA_expression:
        *rule = expression_rule(RULE_AT_EXPRESSION, code);
        return true;
    case DW_CFA_val_expression:
        *rule = expression_rule(RULE_IS_EXPRESSION, code);
        return true;
    default:
        return false;
    }
}

static bool change_cfa_rule(CfiMachine *machine, uint8_t opcode, Cursor *code)
{
    Rule *cfa = &machine->row.cfa;
    uint64_t number = 0;

    switch (opcode) {
    case DW_CFA_def_cfa:
        number = cursor_uleb(code);
        *cfa = register_rule(number, (int64_t)cursor_uleb(code));
        return true;
    case DW_CFA_def_cfa_sf:
        number = cursor_uleb(code);
        *cfa = register_rule(number, scale(machine, cursor_sleb(code)));
        return true;
    case DW_CFA_def_cfa_register:
        *cfa = register_rule(cursor_uleb(code), cfa->kind == RULE_IS_EXPRESSION ? 0 : cfa->offset);
        return true;
    case DW_CFA_def_cfa_offset:
        *cfa = register_rule(cfa->base_register, (int64_t)cursor_uleb(code));
        return true;
    case DW_CFA_def_cfa_offset_sf:
        *cfa = register_rule(cfa->base_register, scale(machine, cursor_sleb(code)));
        return true;
    case DW_CFA_def_cfa_expression:
        *cfa = expression_rule(RULE_IS_EXPRESSION, code);
        return true;
    default:
        return false;
    }
}

static void advance(CfiMachine *machine, uint64_t steps)
{
    machine->location += steps * machine->description->code_alignment;
}

static bool change_location(CfiMachine *machine, uint8_t opcode, Cursor *code)
{
    switch (opcode) {
    case DW_CFA_set_loc:
        machine->location = cursor_pointer(code, machine->description->pointer_encoding);
        return true;
    case DW_CFA_advance_loc1:
        advance(machine, cursor_unsigned(code, 1));
        return true;
    case DW_CFA_advance_loc2:
        advance(machine, cursor_unsigned(code, 2));
        return true;
    case DW_CFA_advance_loc4:
        advance(machine, cursor_unsigned(code, 4));
        return true;
    default:
        return false;
    }
}

static bool run_packed(CfiMachine *machine, uint8_t opcode, Cursor *code)
{
    uint8_t operand = opcode & PACKED_OPERAND_BITS;

    switch (opcode & PACKED_OPCODE_BITS) {
    case DW_CFA_advance_loc:
        advance(machine, operand);
        return true;
    case DW_CFA_offset:
        *rule_of(machine, operand) = scaled_rule(machine, RULE_AT_CFA_OFFSET, cursor_uleb(code));
        return true;
    case DW_CFA_restore:
        *rule_of(machine, operand) = initial_rule(machine, operand);
        return true;
    default:
        return false;
    }
}

static bool run_instruction(CfiMachine *machine, Cursor *code)
{
    uint8_t opcode = cursor_unsigned(code, 1);

    switch (opcode) {
    case DW_CFA_nop:
    case NEGATE_RETURN_ADDRESS_STATE: /* Signed or not, a return address is made plain. */
        return true;
    case DW_CFA_GNU_args_size:
        cursor_uleb(code);
        return true;
    case DW_CFA_remember_state:
        if (machine->remembered_count == CFI_MAX_REMEMBERED_ROWS)
            return false;
        machine->remembered[machine->remembered_count++] = machine->row;
        return true;
    case DW_CFA_restore_state:
        if (machine->remembered_count == 0)
            return false;
        machine->row = machine->remembered[--machine->remembered_count];
        return true;
    default:
        return run_packed(machine, opcode, code) || change_location(machine, opcode, code) ||
               change_cfa_rule(machine, opcode, code) ||
               change_register_rule(machine, opcode, code);
    }
}

static bool run_until(CfiMachine *machine, Cursor code, uintptr_t address)
{
    while (cursor_has_more(&code) && machine->location <= address) {
        if (!run_instruction(machine, &code))
            return false;
    }
    return !code.failed;
}

RuleRow *cfi_row_at(CfiMachine *machine, const FrameDescription *description, uintptr_t address)
{
    machine->description = description;
    machine->location = description->function_start;
    machine->remembered_count = 0;
    machine->row = (RuleRow){.cfa.kind = RULE_UNDEFINED};
    machine->initial = machine->row;

    if (!run_until(machine, description->common_instructions, address))
        return NULL;
    machine->initial = machine->row;
    return run_until(machine, description->instructions, address) ? &machine->row : NULL;
}
