/* A perf event that signals its thread at each overflow. It lives on by its mapping alone, so it
 * holds no descriptor that the program could see or close, and a fork or exec drops it. */
#pragma once

#include "events/kernel_events.h"

typedef struct {
    const struct perf_event_mmap_page *mapping; /* NULL while it is not running. */
    uint64_t seen_bytes;
    bool was_throttled; /* The kernel has paused it for overflowing too often. */
} PerfSource;

/* All on the thread itself. Takes what opening an event has returned; returns 0 or an error number.
 */
int perf_source_start(PerfSource *source, int descriptor);

/* Likewise, for an event that stops at the first overflow that it signals. */
int perf_source_start_once(PerfSource *source, int descriptor);
void perf_source_stop(PerfSource *source);

/* The overflows since the last call; signals merge, so there may be several. Signal-safe. */
uint32_t perf_source_take(PerfSource *source);

/* Signal-safe. */
bool perf_source_was_multiplexed(const PerfSource *source);
