/* All that interrupts one thread for a sample: its CPU timer, perf events and PAPI's overflows. */
#pragma once

#include "collect/cpu/cpu_timer.h"
#include "collect/cpu/mode_probe.h"
#include "collect/cpu/papi_source.h"
#include "collect/cpu/perf_source.h"
#include "collect/cpu/plan.h"

enum {
    SOURCES_MOST_THINNING = 1024,

    /* A perf event misses a thread's last part of a period, and so all of a short thread. Until
     * it has overflowed this often, CPU time is left to the timer. */
    SOURCES_OVERFLOWS_TO_TAKE_OVER = 8,
};

/* What a signal stands for, by the plan's index of each event. */
typedef struct {
    uint32_t weights[EVENT_LIST_CAPACITY];
    CaptureMode modes[EVENT_LIST_CAPACITY];
} Overflows;

typedef struct {
    CpuTimer timer;
    ModeProbe mode_probe;
    uint64_t timer_samples;
    uint64_t covered_cpu_ns;  /* The thread's clock, up to which the timer's signals have come. */
    uint32_t thinning;        /* The timer's period is this many of the plan's. */
    uint64_t unweighed_ns;    /* The timer's time that is less than a period so far. */
    uint64_t clock_overflows; /* Of the perf event for CPU time. */
    PerfSource perf[EVENT_LIST_CAPACITY];
    PapiSource papi;
} Sources;

/* All on the thread itself. */
void sources_start(Sources *sources, PapiOverflowHandler on_papi_overflow);
void sources_stop(Sources *sources);

/* In the handler. */
Overflows sources_take(Sources *sources, const siginfo_t *info, const ucontext_t *context);

/* The kernel looks at a timer only in a tick that finds its thread running, and on a crowded
 * machine a thread can run between ticks for long. This is what the next signal would have stood
 * for. */
Overflows sources_take_overdue(Sources *sources);
