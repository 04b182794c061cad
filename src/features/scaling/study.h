/* Runs of one program on different numbers of workers, and what they show together. */
#pragma once

#include "features/feature.h"
#include "features/scaling/run_summary.h"

/* The runs that have one number of ranks and of workers. */
typedef struct {
    const RunSummary *median; /* By elapsed time; of two in the middle, their mean. */
    guint run_count;
    double shortest;
    double longest;
} StudyPoint;

/* A routine or a region, in elapsed seconds. */
typedef struct {
    const char *name;
    RoutineTime first; /* At the first point. */
    RoutineTime last;
    RoutineTime lost; /* At the last point, beyond the ideal. */
} Loss;

typedef struct Study {
    gboolean is_weak;
    gboolean was_busy; /* At any point. It then has two clocks, which must be named. */
    GPtrArray *runs;   /* By workers, ranks and elapsed time. */
    GArray *points;    /* Likewise. All is measured against the first. */
    GPtrArray *means;  /* The medians that are none of the runs. */
    GArray *routines;  /* Losses, the largest first. */
    GArray *regions;
} Study;

/* Each run must have a budget. */
Study *study_new(const StudiedRuns *runs);
void study_free(Study *study);

/* How many times as many workers as the first point has. */
double study_ideal_speedup(const Study *study, const RunSummary *run);

/* For a run like this one that has taken `seconds`. In a weak study, the speed-up is scaled. */
double study_speedup(const Study *study, const RunSummary *run, double seconds);
double study_efficiency(const Study *study, const RunSummary *run);

/* From 0 to 1, by the undisturbed times. NAN if those are rough, or for as many workers as the
 * first point has. */
double study_serial_fraction(const Study *study, const RunSummary *run);

/* The share of the run's elapsed time that this part has beyond the ideal. With the efficiency,
 * they add up to 1. */
double study_lost_share(const Study *study, const RunSummary *run, Part part);

const char *part_title(Part part);
ColourIndex part_colour(Part part);

/* As "8 ranks of 4 threads". */
char *run_describe_workers(const RunSummary *run);

static inline const StudyPoint *study_point(const Study *study, guint index)
{
    return &g_array_index(study->points, StudyPoint, index);
}

static inline const RunSummary *study_first(const Study *study)
{
    return study_point(study, 0)->median;
}

static inline const RunSummary *study_last(const Study *study)
{
    return study_point(study, study->points->len - 1)->median;
}
