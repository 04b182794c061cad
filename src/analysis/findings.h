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
} Finding;

/* Also fills in the analysis's growth rates. */
GArray *findings_collect(Analysis *analysis);

/* Short enough for a sentence. */
char *finding_short_name(const Analysis *analysis, FunctionId function);

static inline const Finding *analysis_finding(const Analysis *analysis, guint index)
{
    return &g_array_index(analysis->findings, Finding, index);
}
