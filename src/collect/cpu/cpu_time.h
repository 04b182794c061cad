/* Decides when a thread is sampled on CPU time, and what each sample weighs.
 *
 * The CPU timer fires only at the kernel's ticks, so it keeps meeting a program that has a rhythm
 * at the same point, and misses short threads. A perf event fires at any moment, but not in the
 * kernel. So the event samples user time, the timer system time, and the thread's CPU clock says
 * how much is left for the latter. Without the event, the timer samples both. */
#pragma once

#include "collect/cpu/cpu_timer.h"
#include "collect/cpu/perf_source.h"
#include "collect/cpu/rhythm.h"
#include "collect/cpu/sample_pace.h"
#include "format/format.h"

/* In the plan's periods. */
typedef struct {
    uint32_t weight; /* Of the stack that was interrupted. */
    CaptureMode mode;
    uint32_t unseen_weight; /* Of system time that no tick has met. */
} CpuTimeSample;

/* Times are on the thread's CPU clock unless they say otherwise. */
typedef struct {
    CpuTimer timer;
    PerfSource event;
    SamplePace pace;
    Spacing spacing;      /* That the two are set to. */
    uint64_t interval_ns; /* Of the event. */
    uint64_t interval_chosen_ns;
    uint64_t first_late_ns; /* While the first overflow is awaited: from when it is a later one. */

    /* Unless 0, the event has been left out, since the thread is expected to end by then. */
    uint64_t expected_end_ns;

    uint64_t started_ns;
    uint64_t signalled_ns;
    bool was_in_kernel;           /* At that signal. */
    uint64_t covered_ns;          /* The samples so far stand for the time up to here. */
    uint64_t system_allowance_ns; /* The most that the next tick in the kernel may take. */
    ThreadUsage at_latest_tick;

    uint64_t random;
    uint64_t sample_count;
    int64_t unweighed_ns; /* What rounding to whole periods has left over. */
    uint64_t rounding_ns;

    Rhythm rhythm;
} CpuTime;

void cpu_time_begin_process(void);

/* All on the thread itself, with signals blocked or from the handler. The timer also runs where
 * CPU time is not sampled, if `needs_timer`. */
void cpu_time_start(CpuTime *source, bool needs_timer);
CpuTimeSample cpu_time_take(CpuTime *source, const siginfo_t *info, const ucontext_t *context);

/* The timer alone samples from then on. */
void cpu_time_stop_event(CpuTime *source);

/* The weight that no sample has carried, as the thread ends. */
CpuTimeSample cpu_time_take_overdue(CpuTime *source);
void cpu_time_stop(CpuTime *source);
