/* What an instruction does, in terms that are the same for every processor. */
#pragma once

#include "model/code.h"

/* The general registers come first. A part of a register counts as the whole. */
typedef guint8 Register;

enum {
    GENERAL_REGISTER_COUNT = 32,
    FIRST_VECTOR_REGISTER = GENERAL_REGISTER_COUNT,
    VECTOR_REGISTER_COUNT = 32,
    REGISTER_COUNT = FIRST_VECTOR_REGISTER + VECTOR_REGISTER_COUNT,

    /* x86's have these numbers too. */
    FRAME_POINTER = 29,
    STACK_POINTER = 31,

    THE_MEMORY_OPERAND = REGISTER_COUNT,
    NO_REGISTER,
};

typedef guint64 RegisterSet;

#define GENERAL_REGISTERS ((RegisterSet)G_MAXUINT32)

typedef enum {
    FLOW_ON,
    FLOW_CALL,
    FLOW_BRANCH, /* To its target, or on. */
    FLOW_JUMP,
    FLOW_INDIRECT_JUMP,
    FLOW_STOP,
} Flow;

/* When a branch is taken. */
typedef enum {
    CONDITION_OTHER,
    CONDITION_EQUAL,
    CONDITION_UNEQUAL,
} Condition;

typedef enum {
    CALLEE_OTHER,
    CALLEE_MATHS,
    CALLEE_SQUARE_ROOT,
    CALLEE_VECTOR, /* One of the vector function ABI, as libmvec's. */
} Callee;

typedef enum {
    WORK_OTHER,
    WORK_PADDING,
    WORK_COPY,    /* Of a vector register, or of some of its elements. */
    WORK_BITWISE, /* On a whole vector register, which scalar code does too. */
    WORK_SUM,     /* In floating point: adding, multiplying and adding, or taking an extreme. */
    WORK_FLOAT,
    WORK_VECTOR_INTEGER,
    WORK_DIVIDE,
    WORK_ROOT,
    WORK_INTEGER_DIVIDE,
    WORK_X87,
} Work;

/* base + index × scale + offset, or with a factor base + index × factor. */
typedef struct {
    Register base;
    Register index;
    Register factor;
    gint64 scale;
    gint64 offset;
} Formula;

typedef struct {
    guint64 address;
    guint size;
    Flow flow;
    guint64 target; /* Or 0. */
    Condition condition;
    Callee callee;

    Work work;
    gboolean takes_extreme;
    guint vector_bits; /* 0 unless it handles several elements. */
    gboolean is_avx;

    RegisterSet reads; /* Without those that only make its address. */
    RegisterSet writes;
    gboolean reads_flags;
    gboolean writes_flags;
    gboolean compares_registers; /* The two that it reads. */

    /* The inputs that go into a sum, or are copied, as they are. */
    RegisterSet addends;
    gboolean adds_memory;
    Register divisor;

    gboolean loads;
    gboolean stores;
    gboolean is_gather;
    guint access_size;
    Formula memory;

    /* For arithmetic that can make an address: `assigned` gets the value of `assignment`. */
    Register assigned;
    Formula assignment;

    /* After the access, the base of `memory` gets this value. */
    gboolean writes_back;
    Formula write_back;
} Operation;

/* Operations, up to the first bytes that are none. NULL if this build cannot read the machine's.
 */
GArray *operations_read(guint machine, const guint8 *bytes, AddressRange range);

/* Each processor's part of that. */
void operations_read_x86(const guint8 *bytes, AddressRange range, GArray *operations);
void operations_read_arm64(const guint8 *bytes, AddressRange range, GArray *operations);

/* One that does nothing. */
Operation operation_at(guint64 address, guint size);

gboolean operation_is_arithmetic(const Operation *operation);

/* The patterns have spaces between them, and may end in a star. */
gboolean name_is_among(const char *name, const char *patterns);

static inline gboolean operation_is_divide(const Operation *operation)
{
    return operation->work == WORK_DIVIDE || operation->work == WORK_ROOT ||
           operation->work == WORK_INTEGER_DIVIDE;
}

static inline Formula formula_of(Register base, gint64 offset)
{
    return (Formula){base, NO_REGISTER, NO_REGISTER, 0, offset};
}

static inline Formula formula_of_sum(Register base, Register index, gint64 scale)
{
    return (Formula){base, index, NO_REGISTER, scale, 0};
}

static inline RegisterSet register_set_of(Register one)
{
    return one < REGISTER_COUNT ? (RegisterSet)1 << one : 0;
}

/* Removes the lowest. */
static inline Register register_set_take(RegisterSet *set)
{
    Register lowest = __builtin_ctzll(*set);
    *set &= *set - 1;
    return lowest;
}

static inline gboolean register_is_vector(Register one)
{
    return one >= FIRST_VECTOR_REGISTER && one < REGISTER_COUNT;
}
