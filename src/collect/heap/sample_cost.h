/* Measures what following a block costs the calling thread. Clocks are system calls, so only some
 * samples are timed, and the rest are taken to be like them. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t spent_ns;
    uint64_t used_ns; /* CPU time of the thread that has not been told yet. */
} SampleCost;

/* Around the walk of the stack, and without the heap's lock. The second takes what the first gives.
 */
uint64_t sample_cost_begin(void);
SampleCost sample_cost_end(uint64_t start);

/* In the child of a fork. */
void sample_cost_restart(void);
