#include "binary/loops/routine_analysis.h"

enum {
    /* Each block keeps a value of every variable. */
    MOST_BLOCKS_OF_LOOP = 500,
    MOST_BLOCKS_OF_ROUTINE = 2000,
};

RoutineAnalysis *routine_analysis_new(GArray *operations)
{
    RoutineAnalysis *routine = g_new0(RoutineAnalysis, 1);
    routine->variables = variables_new(operations);
    routine->graph = flow_graph_new(operations);
    routine->inductions = g_new0(Induction *, routine->graph->loops->len);
    return routine;
}

void routine_analysis_free(RoutineAnalysis *routine)
{
    for (guint i = 0; i < routine->graph->loops->len; i++)
        g_clear_pointer(&routine->inductions[i], induction_free);
    g_free(routine->inductions);
    g_clear_pointer(&routine->whole, evaluation_free);
    flow_graph_free(routine->graph);
    variables_free(routine->variables);
    g_free(routine);
}

const Induction *routine_analysis_induction(RoutineAnalysis *routine, guint32 loop)
{
    const GraphLoop *shape = graph_loop(routine->graph, loop);
    if (routine->inductions[loop] == NULL && !shape->has_side_entry &&
        shape->blocks->len <= MOST_BLOCKS_OF_LOOP)
        routine->inductions[loop] = induction_new(routine->graph, routine->variables, loop);
    return routine->inductions[loop];
}

gboolean routine_analysis_trace_step(RoutineAnalysis *routine, guint32 loop, const Value *step,
                                     Value *result)
{
    if (routine->graph->blocks->len > MOST_BLOCKS_OF_ROUTINE)
        return FALSE;
    if (routine->whole == NULL)
        routine->whole = evaluation_new(routine->graph, routine->variables, NO_ID);

    const ValueId *state = routine->whole->exits[graph_loop(routine->graph, loop)->header];
    *result = (Value){step->constant};
    for (guint i = 0; i < step->count; i++) {
        Term term = step->terms[i];
        if (term.symbol >= routine->variables->count ||
            !value_add(result, evaluation_value(routine->whole, state[term.symbol]), term.factor))
            return FALSE;
    }
    return TRUE;
}
