/* The finding about the time that threads wait in OpenMP's runtime. */
#pragma once

#include "query/query.h"

/* How much of that time the regions account for, in elapsed seconds summed over threads. */
typedef struct {
    double imbalances; /* Those that have a finding. */
    double other_imbalances;
    double blocked_threads;
    double short_regions;

    double largest_saving; /* What the foremost of those findings is ranked by. */
} WaitCauses;

void runtime_waits_add_finding(const Query *query, const WaitCauses *causes, GArray *findings);
