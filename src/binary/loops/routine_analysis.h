/* A routine whose loops are being analysed, and what has been worked out about it so far. */
#pragma once

#include "binary/loops/induction.h"
#include "model/loops/build.h"

typedef struct {
    FlowGraph *graph;
    Variables *variables;
    Build build;

    Induction **inductions; /* By loop. These two are made when they are first needed. */
    Evaluation *whole;
} RoutineAnalysis;

/* Takes over the operations. */
RoutineAnalysis *routine_analysis_new(GArray *operations);
void routine_analysis_free(RoutineAnalysis *routine);

/* NULL for a loop that is too large or too tangled. */
const Induction *routine_analysis_induction(RoutineAnalysis *routine, guint32 loop);

/* Puts the step of a loop in the symbols of `whole`: a register may hold a constant, or what was
 * loaded before the loop. FALSE if that cannot be done. */
gboolean routine_analysis_trace_step(RoutineAnalysis *routine, guint32 loop, const Value *step,
                                     Value *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoutineAnalysis, routine_analysis_free)
