/* Sums the samples that a query keeps. Everything else about stacks starts from these sums. */
#pragma once

#include "query/cost.h"
#include "query/query.h"

typedef struct {
    Cost total;
    Cost *by_stack;
    Cost *by_frame; /* Where it was the innermost. */
} Costs;

const Costs *query_costs(const Query *query);

/* An array by stack: its own cost, and that of all stacks that go on from it. */
Cost *query_sum_inclusive(const Query *query);

/* Of another metric, under the same filter. */
Cost query_sum_metric(const Query *query, const Metric *metric);

static inline Cost query_total(const Query *query)
{
    return query_costs(query)->total;
}

/* Samples or traced calls, of the query's metric. */
gboolean query_has_samples(const Query *query);

/* In the metric's unit. */
double query_amount(const Query *query, Cost cost);
double query_share(const Query *query, Cost cost);

/* As "1.24 s (38.0%)". */
char *query_describe_cost(const Query *query, Cost cost);
