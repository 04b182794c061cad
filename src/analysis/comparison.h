/* A run against its baseline. Routines are matched by name, so the two may be different builds. */
#pragma once

#include "analysis/analysis.h"

/* In the unit of the event. */
typedef struct {
    double before;
    double after;
    double sampling_error; /* Three standard deviations of the difference. */
    double noise;          /* A smaller difference says nothing. */
} Change;

typedef struct {
    const char *name;
    const char *module;
    FunctionId function; /* NO_ID if only the baseline has it. */
    Change self;
    Change total;
} RoutineChange;

typedef struct Comparison {
    char *obstacle; /* Why the runs cannot be compared; the rest is then empty. */
    Analysis *baseline;
    Change whole;
    GArray *routines; /* Real changes of self cost first, and then the largest. */
    Change *by_node;  /* For the top-down tree: the total of each call path. */
} Comparison;

/* With the profile's baseline, under the same filter. */
Comparison *comparison_new(const Analysis *analysis);
void comparison_free(Comparison *comparison);

static inline double change_difference(const Change *change)
{
    return change->after - change->before;
}

gboolean change_is_real(const Change *change);

/* "slower", "faster" or "noise"; marked for translation. */
const char *change_verdict(const Change *change);

/* As "+310 ms (+24.8%)". */
char *change_describe(const Change *change, Unit unit);

/* A sentence or two: how the whole has changed, and which routine has changed most. */
char *comparison_describe(const Analysis *analysis);

/* Whether the whole has grown by more than `share`, and by more than sampling can explain. */
gboolean comparison_exceeds(const Comparison *comparison, double share);

static inline const RoutineChange *comparison_routine(const Comparison *comparison, guint index)
{
    return &g_array_index(comparison->routines, RoutineChange, index);
}

/* A number with its sign, also if that is a plus. */
char *change_format_signed(Unit unit, double difference);
