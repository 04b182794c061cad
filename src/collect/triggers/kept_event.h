/* A perf event whose descriptor stays open among the program's own. The program may close it and
 * get the number back for a file, so it is recognised before each use. Signal-safe. */
#pragma once

#include "events/kernel_events.h"

#include <stdbool.h>
#include <stdint.h>

/* All zeros is none. */
typedef struct {
    int descriptor;
    uint64_t id;
} KeptEvent;

/* Takes over what kernel_event_open() has returned, and moves it out of the way of the program's
 * lowest numbers. Returns 0 or an error number. */
int kept_event_take(KeptEvent *event, int descriptor);

/* These are false if the event is gone. */
bool kept_event_read(const KeptEvent *event, uint64_t *count); /* A breakpoint. */
bool kept_event_read_with_times(const KeptEvent *event, KernelEventReading *reading);
bool kept_event_control(const KeptEvent *event, unsigned long request, const void *argument);

void kept_event_close(KeptEvent *event);
