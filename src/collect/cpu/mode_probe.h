/* Tells whether a sample fell in the program's own code, a system call or a page fault.
 * Time in page faults marks the code that touches memory first, which is where a leak shows. */
#pragma once

#include "format/format.h"

#include <stdbool.h>
#include <ucontext.h>

typedef struct {
    uint64_t user_ns;
    uint64_t total_ns;
    long faults;
    bool was_in_kernel; /* At every tick between the last two calls. */
} ModeProbe;

/* Both on the sampled thread; signal-safe. */
void mode_probe_start(ModeProbe *probe);
CaptureMode mode_probe_classify(ModeProbe *probe, const ucontext_t *context);
