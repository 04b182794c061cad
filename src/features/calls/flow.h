/* Calls and elapsed time by routine, from tracing, whichever metric is selected. */
#pragma once

#include "query/flat.h"

typedef struct {
    const Query *query;       /* Of the traced calls. */
    gboolean *is_estimated;   /* By function. */
    gboolean *is_ever_called; /* By function: not each of its calls was inlined. */
    guint deepest_stack;
    TracingOverhead overhead;
} Flow;

gboolean query_has_calls(const Query *query);

/* NULL if the filter keeps no traced call. */
const Flow *query_flow(const Query *query);

static inline double flow_seconds(Cost cost)
{
    return (double)cost.weight / traced_calls_metric.steps_per_unit;
}

static inline double flow_calls(const Flow *flow, FunctionId function)
{
    return (double)query_flat(flow->query)->by_function[function].self.hits;
}

/* What inlining could save, at a usual cost of one call. */
double flow_call_seconds(const Flow *flow, FunctionId function);

/* Above 1, inlining is worth trying. NAN if it is inlined already, or was never called. */
double flow_inline_factor(const Flow *flow, FunctionId function);

void flow_add_findings(const Query *query, GArray *findings);
