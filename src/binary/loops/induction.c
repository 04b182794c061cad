#include "binary/loops/induction.h"

enum {
    POINTER_SIZE = 8,
};

Change induction_change(const Induction *induction, const Value *value)
{
    Change sum = {CHANGE_NONE};

    for (guint i = 0; i < value->count; i++) {
        const Change *part = &induction->changes[value->terms[i].symbol];
        sum.kind = MAX(sum.kind, part->kind);
        if (!value_add(&sum.step, &part->step, value->terms[i].factor))
            sum.kind = MAX(sum.kind, CHANGE_COMPUTED);
    }
    if (sum.kind == CHANGE_BY_STEP && value_equals(&sum.step, &(Value){0}))
        sum.kind = CHANGE_NONE;
    return sum;
}

static Change change_of_input(const Induction *induction, const Symbol *symbol, guint input)
{
    return induction_change(induction,
                            evaluation_value(induction->evaluation, symbol->inputs[input]));
}

/* In i × n, a constant step of i becomes that many times n. */
static gboolean find_step_of_product(const Induction *induction, const Symbol *product,
                                     Change *result)
{
    for (guint input = 0; input < 2; input++) {
        Change counter = change_of_input(induction, product, input);
        const Value *factor = evaluation_value(induction->evaluation, product->inputs[1 - input]);

        if (counter.kind == CHANGE_BY_STEP && counter.step.count == 0 &&
            induction_change(induction, factor).kind == CHANGE_NONE) {
            *result = (Change){CHANGE_BY_STEP};
            return value_add(&result->step, factor, counter.step.constant);
        }
    }
    return FALSE;
}

static Change derive(const Induction *induction, const Symbol *symbol)
{
    Change change = {symbol->kind == SYMBOL_UNKNOWN ? CHANGE_UNKNOWN : CHANGE_NONE};
    if (symbol->kind == SYMBOL_PRODUCT && find_step_of_product(induction, symbol, &change))
        return change;

    for (guint i = 0; i < symbol->input_count; i++)
        change.kind = MAX(change.kind, change_of_input(induction, symbol, i).kind);
    if (change.kind != CHANGE_NONE)
        change.kind =
            MAX(change.kind, symbol->kind == SYMBOL_LOAD ? CHANGE_LOADED : CHANGE_COMPUTED);
    return change;
}

static void derive_all(Induction *induction)
{
    const Evaluation *evaluation = induction->evaluation;
    for (SymbolId id = evaluation->variables->count; id < evaluation->symbols->len; id++)
        induction->changes[id] = derive(induction, evaluation_symbol(evaluation, id));
}

/* For a variable that the iteration leaves changed. */
static void classify(Induction *induction, Variable variable)
{
    const Evaluation *evaluation = induction->evaluation;
    Value start = value_of_symbol(variable);
    Value gain = *evaluation_value(evaluation, evaluation->end[variable]);
    gint64 own_factor = value_factor_of(&gain, variable);

    if (own_factor == 1 && value_add(&gain, &start, -1) &&
        induction_change(induction, &gain).kind == CHANGE_NONE)
        induction->changes[variable] = (Change){CHANGE_BY_STEP, gain};
    else if (evaluation_symbol(evaluation, variable)->is_used || (own_factor | 1) != 1)
        induction->has_recurrence = TRUE;
    else if (own_factor == 1)
        induction->has_sum = TRUE;
}

Induction *induction_new(const FlowGraph *graph, const Variables *variables, guint32 loop)
{
    Evaluation *evaluation = evaluation_new(graph, variables, loop);
    Induction *induction = g_new(Induction, 1);
    *induction = (Induction){evaluation, g_new0(Change, evaluation->symbols->len)};

    for (Variable variable = 0; variable < variables->count; variable++) {
        if (evaluation->end == NULL ||
            !value_equals(evaluation_value(evaluation, evaluation->end[variable]),
                          evaluation_value(evaluation, variable)))
            induction->changes[variable].kind = CHANGE_UNKNOWN;
    }

    /* First to learn what stays the same, and so can be a step; then for what follows the steps. */
    derive_all(induction);
    for (Variable variable = 0; evaluation->end != NULL && variable < variables->count;
         variable++) {
        if (induction->changes[variable].kind != CHANGE_NONE && variable != THE_FLAGS)
            classify(induction, variable);
    }
    derive_all(induction);
    return induction;
}

void induction_free(Induction *induction)
{
    evaluation_free(induction->evaluation);
    g_free(induction->changes);
    g_free(induction);
}

gboolean induction_is_in_next_row(const Induction *induction, const Value *address)
{
    guint pointers = 0;

    for (guint i = 0; i < address->count; i++) {
        Term term = address->terms[i];
        const Symbol *symbol = evaluation_symbol(induction->evaluation, term.symbol);
        if (induction->changes[term.symbol].kind == CHANGE_NONE)
            continue;
        if (symbol->kind != SYMBOL_LOAD || term.factor != 1)
            return FALSE;

        Change place = change_of_input(induction, symbol, 0);
        if (place.kind != CHANGE_BY_STEP || place.step.count > 0 ||
            magnitude_of(place.step.constant) < POINTER_SIZE)
            return FALSE;
        pointers++;
    }
    return pointers == 1;
}
