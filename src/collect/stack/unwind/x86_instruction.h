/* Splits an x86-64 instruction into its fields, without knowing what it does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    X86_NO_BASE = -1,
};

/* Registers have the numbers of the encoding. */
typedef struct {
    size_t length;
    unsigned map; /* 0 for the opcodes of one byte, 1 for those after 0f, and so on. */
    uint8_t opcode;
    bool is_wide;   /* It has REX.W. */
    int reg;        /* Of ModRM, or else of the opcode's low bits. */
    bool is_memory; /* What ModRM's other field names. */
    int base;       /* That register, or an address's only one; or X86_NO_BASE. */
    int64_t displacement;
    int64_t immediate;
} X86Instruction;

/* False if it is cut off, or invalid. */
bool x86_instruction_read(const uint8_t *code, size_t size, X86Instruction *instruction);
