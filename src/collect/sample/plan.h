/* Which events this process is sampled on: those that were asked for and work, or else CPU time.
 * An event's index is its id in the capture file. */
#pragma once

#include "capture/writer.h"
#include "events/event_list.h"

typedef struct {
    EventList list;  /* Each with its threshold filled in. */
    int cpu_time;    /* Its index, or -1. */
    bool polls_papi; /* Even the events that could overflow. */
    uint64_t cpu_period_ns;
    uint64_t timer_period_ns;
    uint64_t perf_period_ns; /* Of the event that adds what the timer's rate lacks, or 0. */
    uint64_t samples_between_thinnings; /* 0 for a fixed rate. */
} Plan;

/* On a thread of the program, at its start and after a fork. */
void plan_make(void);
const Plan *plan(void);

/* For the scribe. Each event's record is written once; without an index, those that were asked for.
 */
void plan_announce(CaptureWriter *writer, uint32_t index);
void plan_announce_wanted(CaptureWriter *writer);
