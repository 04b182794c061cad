/* Notices a thread that sleeps and wakes in step with the kernel's tick, so that the timer alone
 * samples it unfairly. Without a perf event that cannot be helped: any other interruption would end
 * one of its sleeps early now and then. Signal-safe. */
#pragma once

#include "collect/cpu/thread_usage.h"

#include <stdbool.h>

enum {
    RHYTHM_SIGNALS_PER_STRETCH = 128,
};

/* The timer's signals are judged a stretch at a time. */
typedef struct {
    ThreadUsage at_start;
    uint64_t latest_monotonic_ns;
    uint32_t signals;
    uint16_t ticks[RHYTHM_SIGNALS_PER_STRETCH]; /* The number of the tick that sent each. */
} Rhythm;

void rhythm_start(Rhythm *rhythm, const ThreadUsage *now);

/* At each of the timer's signals. True if the stretch that it ends was in step. */
bool rhythm_add_signal(Rhythm *rhythm, const ThreadUsage *now, uint64_t tick_ns,
                       uint64_t timer_period_ns);
