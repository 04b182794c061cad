/* How often the timer and the perf event are to interrupt one thread. Signal-safe. */
#pragma once

#include "collect/cpu/thread_usage.h"

#include <stdbool.h>

/* In multiples of the plan's periods. */
typedef struct {
    uint32_t event; /* 0 while the thread is left to the timer. */
    uint32_t timer;
} Spacing;

typedef struct {
    bool timer_is_polled;
    uint64_t measured_from_boot_ns; /* Samples from before are unwanted. */
    uint64_t measured_samples;
    uint64_t next_early_thinning; /* In measured samples. */
    uint32_t early_thinning;
    uint32_t late_thinning;
    uint64_t in_kernel_at_ns; /* On the thread's CPU clock. */

    /* The stretch over which the thread's switches are being counted. */
    ThreadUsage counted_from;
    uint32_t counted_signals;
    bool switches_often;
} SamplePace;

/* `timer_is_polled` if counters are read at its signals. */
void sample_pace_start(SamplePace *pace, bool timer_is_polled, const ThreadUsage *now);

/* For each sample that has a weight. */
void sample_pace_add_sample(SamplePace *pace, bool has_event);

/* At each signal. A thread that switches very often is left to the timer meanwhile. */
void sample_pace_count_switches(SamplePace *pace);

/* A tick has found the thread in the kernel. */
void sample_pace_note_system_time(SamplePace *pace, uint64_t cpu_ns);

Spacing sample_pace_spacing(const SamplePace *pace, bool has_event, uint64_t cpu_ns);
