/* What holds a job back, by its time budget: CPU, memory, I/O or waiting; or too few CPUs. */
#pragma once

#include "query/query.h"

typedef enum {
    BOUND_BY_CPU,
    BOUND_BY_MEMORY,
    BOUND_BY_IO,
    BOUND_BY_WAITING,
    BOUND_COUNT,
} Bound;

typedef struct {
    Bound bound;
    double shares[BOUND_COUNT]; /* Of the budget. What they leave is the wait for a CPU. */
    gboolean is_starved; /* That wait outweighs the bound, which then holds only for the rest. */
} Verdict;

Verdict verdict_of(const Query *query);

/* For scripts, as "io-bound". */
const char *verdict_kind(const Verdict *verdict);
const char *verdict_title(const Verdict *verdict);

/* What it is, and where to look next. */
char *verdict_describe(const Verdict *verdict, const Query *query);
