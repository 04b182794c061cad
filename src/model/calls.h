/* What tracing has cost, and the blocks that a user has bracketed. */
#pragma once

/* What the hooks have taken. It is already subtracted from the tallies. */
typedef struct {
    double timed_calls;
    double timed_seconds;
    double untimed_calls;
    double untimed_seconds;
} TracingOverhead;

/* Of the passes through a block since its tally before. */
typedef struct {
    double time;
    const char *name;
    double count;
    double seconds;
    double cpu_seconds;
    double growth_bytes;    /* Of the process's resident memory. */
    double longest_seconds; /* These two are of all passes so far. */
    double largest_growth_bytes;
} BlockTally;
