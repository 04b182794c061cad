/* What a trigger has measured, and the exact counts of each thread. */
#pragma once

#include "query/query.h"

typedef struct {
    guint process; /* Its index. */
    CountTally sum;
} ThreadCount;

typedef struct {
    const char *trigger; /* NULL if the counts are of the whole run. */
    double entries;
    double seconds; /* Elapsed, and summed over the processes. */
    GArray *counts;
    GArray *totals; /* A CountTally for each event. */
} TriggerTotals;

/* NULL without a trigger or counts, and for a trigger that was never reached. */
const TriggerTotals *query_trigger_totals(const Query *query);

/* For scripts too, so not translated. */
const char *trigger_totals_name(const TriggerTotals *totals);

char *count_format(const CountTally *count);
void trigger_totals_add_finding(const Query *query, GArray *findings);

/* Warns of a trigger that was not found or not reached. */
void trigger_totals_check(Profile *profile, const Query *whole);
