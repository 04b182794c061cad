/* A profile seen through a filter: all that the tables and charts are made from. */
#pragma once

#include "analysis/activity.h"
#include "analysis/flat.h"

/* The same function or process has the same one in every view. The rest share a grey. */
typedef int ColourIndex;

enum {
    COLOUR_WAITING = -2,
    COLOUR_OTHER = -1,
    COLOUR_COUNT = 9,

    /* In the charts that are of activities, and not of routines. */
    COLOUR_WORKING = 0,
    COLOUR_IN_MPI = 1,
};

static inline ColourIndex activity_colour(Activity activity)
{
    if (activity == ACTIVITY_WAITING)
        return COLOUR_WAITING;
    return activity == ACTIVITY_IN_MPI ? COLOUR_IN_MPI : COLOUR_WORKING;
}

typedef struct {
    const Profile *profile;
    const Code *code;
    Filter *filter;
    EventId event;     /* NO_ID if the run has no samples. */
    GArray *processes; /* Indexes of those that the filter keeps. */
    double from;       /* The part of the run that it keeps. */
    double to;

    Activity *activities; /* By stack. */
    Costs *costs;
    CallTree *top_down;
    Flat *flat;
    struct Flow *flow; /* NULL without traced calls. */
    GArray *blocks;
    GArray *regions;
    struct Span *span;   /* NULL without a trigger or counts. */
    struct Ranks *ranks; /* NULL with fewer than two. */
    struct Files *files;
    struct Job *job;
    struct Tally *tally;  /* Of the message trace. */
    double *growth_rates; /* By process index: bytes a second, or 0 if it does not leak. */
    ColourIndex *process_colours;
    ColourIndex colours_by_position[COLOUR_COUNT]; /* Of the costliest routines. */
    GArray *findings;
    struct Comparison *comparison; /* NULL unless the profile has a baseline. */
} Analysis;

/* Borrows the profile. Fails if the filter asks for something that the run does not have. */
Analysis *analysis_new(const Profile *profile, const Filter *filter, GError **error);
void analysis_free(Analysis *analysis);

/* Samples or traced calls, of the chosen event. */
gboolean analysis_has_samples(const Analysis *analysis);

/* Traced calls say nothing of lines or instructions. */
gboolean analysis_has_addresses(const Analysis *analysis);

static inline gboolean analysis_is_traced(const Analysis *analysis)
{
    return analysis->costs->is_traced;
}

gboolean analysis_has_readings(const Analysis *analysis);

/* Of any one process. */
guint analysis_most_readings(const Analysis *analysis);

/* Readings of some process between its start and its end. */
gboolean analysis_has_curves(const Analysis *analysis);

/* These three speak of the chosen event. */
Unit analysis_unit(const Analysis *analysis);
double analysis_amount(const Analysis *analysis, Cost cost);
double analysis_share(const Analysis *analysis, Cost cost);

/* As "1.24 s (38.0%)". */
char *analysis_describe_cost(const Analysis *analysis, Cost cost);

ColourIndex analysis_function_colour(const Analysis *analysis, FunctionId function);

/* The profile's index of the `position`th process that is kept. */
static inline guint analysis_process_index(const Analysis *analysis, guint position)
{
    return g_array_index(analysis->processes, guint, position);
}

static inline const Process *analysis_process(const Analysis *analysis, guint position)
{
    return profile_process(analysis->profile, analysis_process_index(analysis, position));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)
