/* The parts of the overview, which the window lays out by itself. */
#pragma once

#include "present/charts/chart.h"
#include "present/facts.h"

/* What ran, where and for how long. */
GArray *facts_of_run(const Query *query);

/* The time budget as one bar, or NULL if the run has none. */
Chart *summary_budget_new(const Query *query, double *height);

/* The Findings that a summary has room for, in order. Many of one kind do not crowd out the others.
 */
GPtrArray *findings_foremost(const Query *query);

/* "and 3 more findings", or NULL if `foremost` has them all. */
char *findings_describe_rest(const Query *query, const GPtrArray *foremost);

typedef struct {
    const char *topic;
    char *text;
    gboolean is_sound;
} QualityNote;

/* How far the run can be trusted, topic by topic: what is sound is said as well as what is not. A
 * topic that is not sound has a QualityNote for each of its warnings. */
GArray *quality_notes_of(const Query *query);
