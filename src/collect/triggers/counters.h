/* One thread's counters of a list of events, which any thread can read. */
#pragma once

#include "collect/triggers/kept_event.h"
#include "events/event_list.h"

#include <sys/types.h>

typedef struct {
    pid_t tid;
    bool works[EVENT_LIST_CAPACITY];
    KeptEvent kernel_events[EVENT_LIST_CAPACITY];
    int papi_set;
} Counters;

/* Both on the thread itself. What does not work gets a notice. */
void counters_start(Counters *counters, const EventList *events);
void counters_stop(Counters *counters);

/* In a forked child, which must leave its parent's counters running. */
void counters_disown(Counters *counters);

/* A counter that cannot be read keeps its value from `before`. */
void counters_read(Counters *counters, const EventList *events, const uint64_t *before,
                   uint64_t *values);
