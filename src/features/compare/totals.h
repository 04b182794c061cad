/* What has changed for the user: elapsed time, CPU time, the time budget and peak memory. */
#pragma once

#include "features/budget/budget.h"
#include "features/compare/change.h"

/* A change that either run has not recorded is NAN. */
typedef struct {
    Query *baseline; /* NULL if the filter cannot be applied to it. */
    Change elapsed;
    Change with_free_cpus; /* If it is known only as a range, the smallest change that fits. */
    Change cpu;
    Change memory;
    Change budget[BUDGET_KIND_COUNT];

    /* Other work has slowed one of the runs, which says nothing of the program. */
    gboolean was_busy;
    gboolean has_range; /* In either run's time with free CPUs. */
    Change spinning;    /* The part of the CPU time that is in MPI or OpenMP's runtime. */
} Totals;

/* The profile must have a baseline. */
const Totals *query_totals(const Query *query);

/* A sentence or two on the elapsed time with free CPUs, which must be recorded. */
char *totals_tell_free_cpus(const Query *query);

/* Arrays of Facts. The budget's are in seconds of threads' time. */
GArray *totals_list_facts(const Query *query);
GArray *totals_list_budget_facts(const Query *query);

/* For the JSON. NULL without a baseline. */
Table *total_changes_list_new(const Query *query);
