/* One thread's events that only PAPI can sample. They overflow, but for those that PAPI derives
 * from several counters: these are polled at each tick of the thread's timer. */
#pragma once

#include "collect/runtime/event_watch.h"
#include "events/event_list.h"
#include "events/papi_library.h"

#include <stdatomic.h>

typedef struct {
    int set;
    size_t count;
    uint32_t events[EVENT_LIST_CAPACITY];   /* The plan's index of each in the set. */
    _Atomic uint32_t polled;                /* A bit for each in the set. */
    long long weighed[EVENT_LIST_CAPACITY]; /* The part of a polled count that samples stand for. */
    EventWatch descriptors;
} PapiSource;

/* All on the thread itself. */
void papi_source_start(PapiSource *source, PapiOverflowHandler on_overflow);
void papi_source_stop(PapiSource *source);

/* In the handlers. Both set `weights` by the plan's index of each event. */
void papi_source_take(const PapiSource *source, long long overflowed, uint32_t *weights);
void papi_source_poll(PapiSource *source, uint32_t *weights);
