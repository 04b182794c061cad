/* What holds a job back: CPU, memory, I/O or waiting. help/reference/findings.md gives the method.
 */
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
    double shares[BOUND_COUNT]; /* Estimates, of the elapsed time. */
} Verdict;

Verdict verdict_of(const Query *query);

/* For scripts, as "io-bound". */
const char *verdict_kind(const Verdict *verdict);
const char *verdict_title(const Verdict *verdict);

/* Two sentences: what it is, and where to look next. */
char *verdict_describe(const Verdict *verdict, const Query *query);
