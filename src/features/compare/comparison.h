/* A run against its baseline. Routines are matched by name, so the two may be different builds. */
#pragma once

#include "features/compare/change.h"
#include "query/flat.h"

/* Of the palette: a red and a blue. */
enum {
    COLOUR_SLOWER = 6,
    COLOUR_FASTER = 0,
};

typedef struct {
    const char *name;
    const char *module;
    FunctionId function; /* NO_ID if only the baseline has it. */
    Change self;
    Change total;
    gboolean is_negligible; /* People need not see it. */
} RoutineChange;

/* A routine is slower if its callees are, though its own code is as before. */
static inline const Change *routine_change_deciding(const RoutineChange *routine)
{
    return change_is_real(&routine->self) ? &routine->self : &routine->total;
}

typedef struct {
    char *obstacle; /* Why the runs cannot be compared; the rest is then empty. */
    Query *baseline;
    Change whole;
    GArray *routines; /* Real changes of self cost, then of total cost; the negligible last. */
    Change *by_node;  /* For the top-down tree: the total of each call path. */
} Comparison;

/* With the profile's baseline, under the same filter. NULL if it has none. */
const Comparison *query_comparison(const Query *query);

/* The baseline under the counterpart of the query's filter, with the metric of that name or
 * with NULL its first. Returns NULL, and why in `obstacle` unless that is NULL, if there is none.
 */
Query *comparison_query_baseline(const Query *query, const char *metric, char **obstacle);

static inline const RoutineChange *comparison_routine(const Comparison *comparison, guint index)
{
    return &g_array_index(comparison->routines, RoutineChange, index);
}
