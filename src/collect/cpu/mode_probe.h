/* Tells whether a tick fell in the program's own code, a system call or a page fault, from the
 * thread's accounts at it and at the one before. Time in page faults marks the code that touches
 * memory first. Signal-safe. */
#pragma once

#include "collect/cpu/thread_usage.h"
#include "format/format.h"

#include <stdbool.h>
#include <ucontext.h>

CaptureMode mode_probe_classify(const ThreadUsage *before, const ThreadUsage *now,
                                const ucontext_t *context);

/* At every tick in between. */
bool mode_probe_was_in_kernel(const ThreadUsage *before, const ThreadUsage *now);
