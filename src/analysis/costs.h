/* Sums the samples that a filter keeps. Every other analysis of time starts from these sums. */
#pragma once

#include "analysis/filter.h"

/* Whole numbers, so that sums are exact and do not depend on their order. */
typedef struct {
    guint64 weight; /* In the event's steps. */
    guint64 hits;   /* Samples or, for a traced event, calls. */
} Cost;

static inline void cost_add(Cost *sum, Cost part)
{
    sum->weight += part.weight;
    sum->hits += part.hits;
}

static inline gboolean cost_is_nothing(Cost cost)
{
    return cost.hits == 0 && cost.weight == 0;
}

/* A part of a traced run can hold a correction without what it corrects. */
static inline Cost cost_not_negative(Cost cost)
{
    return (Cost){cost.weight <= G_MAXINT64 ? cost.weight : 0, cost.hits};
}

typedef struct {
    gboolean is_traced;
    Cost total;
    Cost *by_stack;
    Cost *by_location; /* Where it was the innermost frame. */

    StackId *shown_stacks; /* By recorded stack: where its cost goes, or NO_ID for nowhere. */
    gboolean *is_hidden;   /* By function: its cost is its caller's. NULL if none is. */
} Costs;

Costs *costs_new(const Profile *profile, const Filter *filter, EventId event);
void costs_free(Costs *costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)
