/* Turns a tracer's raw counts into calls and self times, and writes what is new. For the scribe. */
#pragma once

#include "collect/flow/hook_costs.h"
#include "collect/flow/tracer.h"
#include "collect/runtime/capture_file.h"

/* Of all threads, since it was last written. */
typedef struct {
    uint64_t calls;
    uint64_t timed_calls;
} CallCounts;

/* Reads every context. What has come since the last reading is added to `unwritten` and kept for
 * writing or, if that is NULL, left out of the profile. */
void books_settle(Tracer *tracer, const HookCosts *costs, CallCounts *unwritten);

/* Forgets what was kept for writing. */
void books_discard(Tracer *tracer);

/* Returns the number of records. */
uint64_t books_write(Tracer *tracer, CaptureFile *file, double nanoseconds_per_tick);

/* Writes what books_write() would, and leaves it to be written again. */
void books_preview(Tracer *tracer, CaptureFile *tail, double nanoseconds_per_tick);
