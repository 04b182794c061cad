/* What a trigger has measured, and the exact counts of each thread. */
#pragma once

#include "analysis/analysis.h"

typedef struct {
    guint process; /* Its index. */
    CountTally sum;
} ThreadCount;

typedef struct Span {
    const char *trigger; /* NULL if the counts are of the whole run. */
    double entries;
    double seconds; /* Elapsed, and summed over the processes. */
    GArray *counts;
    GArray *totals; /* A CountTally for each event. */
} Span;

/* NULL without a trigger or counts, and for a trigger that was never reached. */
Span *span_new(const Analysis *analysis);
void span_free(Span *span);

/* For scripts too, so not translated. */
const char *span_name(const Span *span);

char *count_format(const CountTally *count);
void span_add_finding(const Analysis *analysis, GArray *findings);

/* Warns of a trigger that was not found or not reached. */
void span_check(Profile *profile);
