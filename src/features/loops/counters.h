/* What the processor's counters say of each loop, where they were sampled. */
#pragma once

#include "features/loops/source_loops.h"

/* NAN for what is not known. */
typedef struct {
    double instructions_per_cycle;
    double cache_misses;
    double misses_per_thousand; /* Instructions. */
} LoopCounters;

/* For each of query_loops(), in its own instructions. */
LoopCounters *loop_counters_of(const Query *query);
