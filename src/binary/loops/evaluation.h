/* Runs one iteration of a loop on symbols, to learn its addresses in terms of what the variables
 * held at its start. Loops inside it are followed for their first iteration.
 *
 * A whole routine can be run too. Then a value within a loop holds for all its iterations. */
#pragma once

#include "binary/loops/flow_graph.h"
#include "binary/loops/value.h"
#include "binary/loops/variables.h"

typedef guint32 ValueId;

typedef enum {
    SYMBOL_START, /* Its id is a Variable. */
    SYMBOL_LOAD,  /* Its input is the address. */
    SYMBOL_PRODUCT,
    SYMBOL_FUNCTION, /* Any other of its inputs. */
    SYMBOL_UNKNOWN,
} SymbolKind;

enum {
    MOST_INPUTS = 4,
};

/* Its inputs have only earlier symbols. */
typedef struct {
    SymbolKind kind;
    guint input_count;
    ValueId inputs[MOST_INPUTS];
    gboolean is_used; /* For anything but a sum or a comparison. */
} Symbol;

typedef struct {
    const FlowGraph *graph;
    const Variables *variables;
    guint32 loop;

    GArray *symbols;
    GArray *values;
    IdMap *addresses; /* By operation. */
    IdMap *operands;  /* By operation: a branch's condition, or an integer divisor. */
    ValueId **exits;  /* By block: the value of each variable on leaving it, or NULL. */
    ValueId *end;     /* The same for the end of the iteration. NULL for a whole routine. */
} Evaluation;

/* NO_ID stands for the whole routine. */
Evaluation *evaluation_new(const FlowGraph *graph, const Variables *variables, guint32 loop);
void evaluation_free(Evaluation *evaluation);

/* NULL unless the operation accesses memory other than a slot. */
const Value *evaluation_address(const Evaluation *evaluation, guint operation);
const Value *evaluation_operand(const Evaluation *evaluation, guint operation);

static inline const Value *evaluation_value(const Evaluation *evaluation, ValueId id)
{
    return &g_array_index(evaluation->values, Value, id);
}

static inline Symbol *evaluation_symbol(const Evaluation *evaluation, SymbolId id)
{
    return &g_array_index(evaluation->symbols, Symbol, id);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluation, evaluation_free)
