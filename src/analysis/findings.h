/* What a user should know about a run, in sentences. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
    const char *kind; /* For scripts; not translated. */
    const char *title;
    const char *view; /* The one that shows the evidence. */
    char *text;
    FunctionId function; /* Or NO_ID. */
    guint32 process;     /* Its index, or NO_ID. */
    double seconds;      /* The elapsed time that it costs the run, or 0 if that is unknown. */
    Site line;           /* The one to show. Without a file, that is the function's own hottest. */

    /* For a finding about waits in a trace: the call that waited longest. */
    gboolean has_wait;
    LaneEntry wait;
} Finding;

/* Costliest first. Also fills in the analysis's growth rates. */
GArray *findings_collect(Analysis *analysis);

/* Those that a summary has room for, in order. Many of one kind do not crowd out the others. */
GPtrArray *findings_foremost(const Analysis *analysis);

/* "and 3 more findings", or NULL if `foremost` has them all. */
char *findings_describe_rest(const Analysis *analysis, const GPtrArray *foremost);

/* The elapsed time that goes to this share of the chosen event. */
double finding_seconds_of_share(const Analysis *analysis, double share);

/* Short enough for a sentence. */
char *finding_short_name(const Analysis *analysis, FunctionId function);

static inline const Finding *analysis_finding(const Analysis *analysis, guint index)
{
    return &g_array_index(analysis->findings, Finding, index);
}
