/* The elapsed time that each routine and each parallel region takes of a run. */
#pragma once

#include "features/scaling/team.h"

/* Elapsed seconds. */
typedef struct {
    double self;
    double total; /* With its callees, but without MPI. */
} RoutineTime;

typedef struct RoutineTally RoutineTally;

RoutineTally *routine_tally_new(const Query *query);
void routine_tally_add(RoutineTally *tally, const Team *team);

/* These give RoutineTimes by name. The first frees the tally. */
GHashTable *routine_tally_finish(RoutineTally *tally);
GHashTable *region_times_new(const Query *query);

/* For tables of either kind: the mean of two, and a limit to each time in one. */
GHashTable *routine_times_new_between(GHashTable *first, GHashTable *second);
void routine_times_limit(GHashTable *times, double seconds);
