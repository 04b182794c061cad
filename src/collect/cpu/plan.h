/* Which events this process is sampled on: those that were asked for and work, or else CPU time. */
#pragma once

#include "events/event_list.h"
#include "format/format.h"

typedef struct {
    EventList list; /* Each with its threshold filled in. */
    uint32_t metrics[EVENT_LIST_CAPACITY];
    int cpu_time;    /* Its index, or -1. */
    bool polls_papi; /* Even the events that could overflow. */
    uint64_t cpu_period_ns;
    uint64_t timer_period_ns;
    uint64_t tick_ns;
    bool has_chosen_rate;
    bool has_cpu_event; /* It is to be tried. */
    bool thins_early;
    uint64_t samples_between_thinnings; /* 0 for a fixed rate. */

    /* For each of PAPI's events, the perf event that PAPI has turned it into; or one whose period
     * is 0. Such an event is sampled as the kernel's own are, without PAPI's descriptors and
     * signal, which the program could close and block. */
    struct perf_event_attr translations[EVENT_LIST_CAPACITY];
} Plan;

/* On a thread of the program, at its start and after a fork. */
void plan_make(void);
const Plan *plan(void);

/* Whether an event is sampled through perf, or else through PAPI. CPU time is neither. */
bool plan_has_perf_event(size_t index);
bool plan_has_papi_event(size_t index);

/* For the calling thread. Returns a descriptor, or a negated error number. */
int plan_open_perf_event(size_t index);
int plan_open_cpu_event(uint64_t period_ns);
