/* What the floating-point values of an innermost loop carry from one iteration to the next. */
#pragma once

#include "binary/loops/routine_analysis.h"

typedef struct {
    gboolean has_recurrence; /* Anything that is carried, and is more than a sum or an extreme. */
    gboolean has_sum;
    guint scalar_additions; /* Those that go into the sums one element at a time. */
    gboolean has_extreme;
} Reductions;

/* The loop must have an induction. */
Reductions reductions_find(RoutineAnalysis *routine, guint32 loop);
