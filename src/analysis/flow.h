/* Calls and elapsed time by routine, from tracing, whichever event is selected. */
#pragma once

#include "analysis/analysis.h"

typedef struct Flow {
    Costs *costs; /* Weights are nanoseconds, and hits are calls. */
    CallTree *tree;
    Flat *flat;
    gboolean *is_estimated;   /* By function. */
    gboolean *is_ever_called; /* By function: not each of its calls was inlined. */
    guint deepest_stack;
    TracingOverhead overhead;
} Flow;

/* NULL if the filter keeps no traced call. */
Flow *flow_new(const Analysis *analysis);
void flow_free(Flow *flow);

static inline double flow_seconds(Cost cost)
{
    return (double)cost.weight / 1e9;
}

static inline double flow_calls(const Flow *flow, FunctionId function)
{
    return (double)flow->flat->by_function[function].self.hits;
}

/* Of all traced time. */
double flow_share(const Flow *flow, Cost cost);

/* What inlining could save, at a usual cost of one call. */
double flow_call_seconds(const Flow *flow, FunctionId function);

/* Above 1, inlining is worth trying. NAN if it is inlined already, or was never called. */
double flow_inline_factor(const Flow *flow, FunctionId function);

void flow_add_findings(const Analysis *analysis, GArray *findings);
