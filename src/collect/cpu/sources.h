/* All that interrupts one thread for a sample: CPU time, perf events and PAPI's overflows. */
#pragma once

#include "collect/cpu/cpu_time.h"
#include "collect/cpu/papi_source.h"
#include "collect/cpu/perf_source.h"
#include "collect/cpu/plan.h"

/* What a signal stands for, by the plan's index of each event. */
typedef struct {
    uint32_t weights[EVENT_LIST_CAPACITY];
    CaptureMode modes[EVENT_LIST_CAPACITY];
    uint32_t unseen_cpu_time; /* A weight that belongs to no stack. */
} Overflows;

typedef struct {
    CpuTime cpu_time;
    PerfSource perf[EVENT_LIST_CAPACITY];
    PapiSource papi;
} Sources;

/* All on the thread itself. */
void sources_start(Sources *sources, PapiOverflowHandler on_papi_overflow);
void sources_stop(Sources *sources);

/* For want of room for their signals. The timer goes on. */
void sources_stop_events(Sources *sources);

/* In the handler. */
Overflows sources_take(Sources *sources, const siginfo_t *info, const ucontext_t *context);

/* The kernel looks at a timer only in a tick that finds its thread running, and on a crowded
 * machine a thread can run between ticks for long. This is what the next signal would have stood
 * for. */
Overflows sources_take_overdue(Sources *sources);
