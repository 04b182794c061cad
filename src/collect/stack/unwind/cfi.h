/* Runs call-frame instructions to learn, for one address, where the caller's registers are. */
#pragma once

#include "collect/runtime/system/arch.h"
#include "collect/stack/unwind/eh_frame.h"

/* "CFA" is DWARF's canonical frame address: the caller's stack pointer at the call. */
typedef enum {
    RULE_UNCHANGED,
    RULE_UNDEFINED,
    RULE_AT_CFA_OFFSET,
    RULE_IS_CFA_OFFSET,
    RULE_IS_REGISTER_OFFSET,
    RULE_AT_EXPRESSION,
    RULE_IS_EXPRESSION,
} RuleKind;

typedef struct {
    uint8_t kind;
    uint8_t base_register;
    uint32_t expression_size;
    union {
        int64_t offset;
        const uint8_t *expression;
    };
} Rule;

typedef struct {
    Rule cfa;
    Rule registers[ARCH_REGISTER_COUNT];
} RuleRow;

enum {
    CFI_MAX_REMEMBERED_ROWS = 8,
};

/* Kept outside the stack, which may be tiny where a signal lands. */
typedef struct {
    RuleRow row;
    RuleRow initial;
    RuleRow remembered[CFI_MAX_REMEMBERED_ROWS];
    unsigned remembered_count;
    Rule ignored; /* Takes the rules of registers that are not tracked. */
    uintptr_t location;
    const FrameDescription *description;
} CfiMachine;

/* The row lives in `machine` until the next call. NULL if the instructions make no sense. */
RuleRow *cfi_row_at(CfiMachine *machine, const FrameDescription *description, uintptr_t address);
