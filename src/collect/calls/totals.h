/* Turns a tracer's raw counts into calls and self times, and writes what is new. For the writer
 * thread. */
#pragma once

#include "collect/calls/hook_costs.h"
#include "collect/calls/tracer.h"
#include "collect/runtime/output/capture_file.h"

/* Of all threads, since it was last written. */
typedef struct {
    uint64_t calls;
    uint64_t timed_calls;
} CallCounts;

/* Reads every context. What has come since the last reading is added to `unwritten` and kept for
 * writing or, if that is NULL, left out of the profile. */
void totals_update(Tracer *tracer, const HookCosts *costs, CallCounts *unwritten);

/* Forgets what was kept for writing. */
void totals_discard(Tracer *tracer);

/* Returns the number of records. */
uint64_t totals_write(Tracer *tracer, CaptureFile *file, double nanoseconds_per_tick);

/* Writes what totals_write() would, and leaves it to be written again. */
void totals_preview(Tracer *tracer, CaptureFile *tail, double nanoseconds_per_tick);
