/* Exact calls: those that tracing has counted, and the blocks that a user has bracketed. */
#pragma once

#include "model/code.h"

#define TRACED_EVENT_NAME "FLOW"

typedef enum {
    CALLS_ARE_ESTIMATED = 1 << 0, /* Their time is; their number is always exact. */
    CALLS_ARE_INLINED = 1 << 1,
} CallFlags;

/* What one calling context has added since its tally before. The frames of its stack are the
 * starts of routines, and say nothing of lines. */
typedef struct {
    double time; /* Since the process started. */
    StackId stack;
    CallFlags flags;
    guint64 calls;
    gint64 self_nanoseconds; /* Elapsed. Below zero where it corrects an earlier estimate. */
} FlowTally;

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
