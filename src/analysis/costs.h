/* Sums the samples that a filter keeps. Every other analysis of time starts from these sums. */
#pragma once

#include "analysis/filter.h"

/* Whole numbers, so that sums are exact and do not depend on their order. */
typedef struct {
    guint64 weight; /* In the event's steps. */
    guint64 hits;
} Cost;

static inline void cost_add(Cost *sum, Cost part)
{
    sum->weight += part.weight;
    sum->hits += part.hits;
}

typedef struct {
    Cost total;
    Cost *by_stack;
    Cost *by_location; /* Where it was the innermost frame. */
} Costs;

Costs *costs_new(const Profile *profile, const Filter *filter, EventId event);
void costs_free(Costs *costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Costs, costs_free)
