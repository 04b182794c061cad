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
} RoutineChange;

typedef struct {
    char *obstacle; /* Why the runs cannot be compared; the rest is then empty. */
    Query *baseline;
    Change whole;
    GArray *routines; /* Real changes of self cost first, and then the largest. */
    Change *by_node;  /* For the top-down tree: the total of each call path. */
} Comparison;

/* With the profile's baseline, under the same filter. NULL if it has none. */
const Comparison *query_comparison(const Query *query);

/* A sentence or two: how the whole has changed, and which routine has changed most. */
char *comparison_describe(const Query *query);

/* Whether the whole has grown by more than `share`, and by more than sampling can explain. */
gboolean comparison_exceeds(const Comparison *comparison, double share);

static inline const RoutineChange *comparison_routine(const Comparison *comparison, guint index)
{
    return &g_array_index(comparison->routines, RoutineChange, index);
}
