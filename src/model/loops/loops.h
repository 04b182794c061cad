/* The loops in the machine code of the routines that ran most. A compiler can make several of one
 * loop in the source: a vector body, a remainder, a version for arrays that overlap. */
#pragma once

#include "model/code.h"
#include "model/loops/build.h"

/* The numbers of these enumerations are in users' files: add to them, never change them. */

/* Each instruction is of one class. Arithmetic on an operand in memory is arithmetic. */
typedef enum {
    MIX_VECTOR,
    MIX_SCALAR, /* Floating point, one element at a time. */
    MIX_DIVIDE, /* Square roots too. */
    MIX_MEMORY,
    MIX_BRANCH, /* Calls too. */
    MIX_OTHER,
    MIX_COUNT,
} MixClass;

/* What was found in a sampled loop that has no other inside it. */
typedef enum {
    LOOP_WAS_ANALYSED = 1 << 0,
    LOOP_IS_COUNTED = 1 << 1,      /* It has one exit, which does not depend on the data. */
    LOOP_HAS_RECURRENCE = 1 << 2,  /* An iteration needs a result of the one before. */
    LOOP_HAS_REDUCTION = 1 << 3,   /* A floating-point sum or extreme, one element at a time. */
    LOOP_SUMS_IN_MEMORY = 1 << 4,  /* Each iteration stores that again. */
    LOOP_SUMS_VECTORS = 1 << 5,    /* Its terms come as vectors, which are taken apart for it. */
    LOOP_HAS_INTEGER_SUM = 1 << 6, /* Of what it loads. */
    LOOP_HAS_BRANCHES = 1 << 7,
    LOOP_CALLS_MATHS = 1 << 8, /* Functions of which glibc has vector versions. */
    LOOP_SETS_ERRNO = 1 << 9,  /* It calls sqrt() for a negative number. */
    LOOP_CALLS_OTHERS = 1 << 10,
    LOOP_READS_IN_ORDER = 1 << 11,
    LOOP_WRITES_IN_ORDER = 1 << 12,
    LOOP_HAS_INDIRECT_ACCESS = 1 << 13,
    LOOP_HAS_UNKNOWN_STEP = 1 << 14,
    LOOP_DIVIDES_FLOATS = 1 << 15,
    LOOP_DIVIDES_INTEGERS = 1 << 16,
    LOOP_TAKES_ROOTS = 1 << 17,
    LOOP_HAS_FIXED_DIVISOR = 1 << 18, /* Every divisor is the same in each iteration. */
    LOOP_USES_X87 = 1 << 19,
    LOOP_USES_AVX = 1 << 20,
    LOOP_HAS_GAPS = 1 << 21, /* It uses less than half of some array that it goes through. */
    LOOP_CALLS_VECTOR_MATHS = 1 << 22,
    LOOP_TAKES_EXTREME = 1 << 23,   /* Its reduction is a minimum or a maximum. */
    LOOP_LOADS_IN_DIVIDE = 1 << 24, /* So a wait for memory can look like one for the divide. */
} LoopTraits;

/* Of the accesses that use a small part of each cache line. */
typedef enum {
    STRIDE_NONE,
    STRIDE_WRONG_ORDER, /* A loop around it goes through their array in order. */
    STRIDE_TRANSPOSING, /* So it does, but it would then stride through another. */
    STRIDE_SPARSE,      /* No loop around it is known to use the rest of the lines. */
    STRIDE_KIND_COUNT,
} StrideKind;

enum {
    VECTOR_BITS_SCALABLE = 1, /* SVE's: as wide as the machine's. */
    MOST_VECTOR_BITS = 2048,
    MOST_LOOPS_OF_ROUTINE = 2000,
};

typedef struct {
    guint32 parent; /* An earlier loop of its routine, or NO_ID. */
    guint64 header; /* The address at which an iteration begins. */
    ScopeId scope;  /* Its first line. */
    guint last_line;

    /* These leave out the loops inside it. */
    guint mix[MIX_COUNT];
    guint vector_bits; /* 0 if most of its work is scalar. */

    LoopTraits traits;
    StrideKind stride_kind;
    guint64 stride;       /* In bytes; 0 if it is known only when the program runs. */
    guint32 orderly_loop; /* The one around it that goes through that array in order, or NO_ID. */
} MachineLoop;

typedef struct {
    AddressRange range;
    guint32 loop;          /* The innermost. */
    gboolean shows_divide; /* A sample falls here while the processor waits for a divide. */
} LoopSpan;

typedef struct {
    ModuleId module;
    AddressRange range;
    Build build;
    GArray *loops;
    GArray *spans; /* In the order of their addresses, without overlap. */
} RoutineLoops;

/* Of the samples, with its callees: from this share on, a routine is searched for loops. */
#define HOT_ROUTINE_SHARE 0.001

/* Every routine that was searched, also those without a loop, by module and address. */
typedef struct Loops {
    GPtrArray *routines;
} Loops;

Loops *loops_new(void);
void loops_free(Loops *loops);

/* Makes one without loops. It replaces one that starts there already. */
RoutineLoops *loops_add_routine(Loops *loops, ModuleId module, AddressRange range, Build build);

/* The position of the routine that holds the frame; NO_ID if that was not searched. */
guint32 loops_find_routine(const Loops *loops, const Frame *frame);

gboolean loops_has_module(const Loops *loops, ModuleId module);

/* NULL outside every loop. */
const LoopSpan *routine_loops_find_span(const RoutineLoops *routine, guint64 address);

static inline RoutineLoops *loops_routine(const Loops *loops, guint position)
{
    return g_ptr_array_index(loops->routines, position);
}

static inline MachineLoop *routine_loop(const RoutineLoops *routine, guint32 index)
{
    return &g_array_index(routine->loops, MachineLoop, index);
}

static inline const LoopSpan *routine_span(const RoutineLoops *routine, guint index)
{
    return &g_array_index(routine->spans, LoopSpan, index);
}
