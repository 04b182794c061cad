/* What a scaling study keeps of one run. help/reference/scaling.md gives the method. */
#pragma once

#include "features/scaling/routine_times.h"

#include <math.h>

typedef enum {
    PART_SERIAL,
    PART_IMBALANCE,
    PART_COMMUNICATION,
    PART_COMPUTATION,
    PART_WAITS,
    PART_NO_CPU,
    PART_OTHER,
    PART_COUNT,
} Part;

typedef struct {
    char *name;
    guint ranks; /* 0 without MPI. */
    guint workers;
    double elapsed;

    gboolean was_busy; /* Its workers have waited for a CPU enough for that to matter. */

    /* An estimate of its elapsed time with a CPU for each worker. Unless it was busy, that is the
     * elapsed time. Where workers took turns, it may be only the upper end of a range. */
    double undisturbed;
    gboolean is_rough;

    double parts[PART_COUNT]; /* Of the mean worker's time. They add up to the elapsed time. */
    GHashTable *routines;     /* RoutineTimes, by name. */
    GHashTable *regions;      /* Likewise. */
} RunSummary;

/* The query is of the whole run, and has a budget. */
RunSummary *run_summary_new(const Query *query, const char *name);

/* The mean of two runs of one size. */
RunSummary *run_summary_new_between(const RunSummary *first, const RunSummary *second);

void run_summary_free(RunSummary *run);

/* NAN if it is known only roughly. */
static inline double run_undisturbed_seconds(const RunSummary *run)
{
    return run->is_rough ? NAN : run->undisturbed;
}

static inline guint run_threads_per_rank(const RunSummary *run)
{
    return run->ranks > 0 ? (run->workers + run->ranks / 2) / run->ranks : run->workers;
}
