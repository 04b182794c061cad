/* An amount of a metric. */
#pragma once

#include <glib.h>

/* Whole numbers, so that sums are exact and do not depend on their order. While they are being
 * summed, a negative part wraps around, and so subtracts. */
typedef struct {
    guint64 weight; /* In the metric's steps. */
    guint64 hits;   /* Samples, calls or allocations. */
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

/* A part of a run can hold a negative value without what that takes back. */
static inline Cost cost_not_negative(Cost cost)
{
    return (Cost){cost.weight <= G_MAXINT64 ? cost.weight : 0,
                  cost.hits <= G_MAXINT64 ? cost.hits : 0};
}
