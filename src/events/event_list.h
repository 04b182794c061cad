/* The events that a user has named, as in VMON=PAPI_FP_OPS,page-faults. */
#pragma once

#include "events/kernel_events.h"

enum {
    EVENT_LIST_CAPACITY = 8,
    EVENT_NAME_SIZE = 160,
    EVENT_USUAL_THRESHOLD = 100000,
};

typedef enum {
    EVENT_CPU_TIME,
    EVENT_OF_KERNEL,
    EVENT_OF_PAPI,
} EventSource;

typedef struct {
    char name[EVENT_NAME_SIZE];
    EventSource source;
    const KernelEvent *kernel_event;
    uint64_t threshold; /* 0 unless it was given as NAME@THRESHOLD. */
} NamedEvent;

typedef struct {
    size_t count;
    NamedEvent events[EVENT_LIST_CAPACITY];
} EventList;

/* Commas, semicolons or blanks separate the names, and one that is repeated counts once. Returns
 * NULL, or what is wrong, in English; the list then holds the events before the fault. */
const char *event_list_parse(EventList *list, const char *text);

/* Its own, or else `common`, or if that is 0 a usual one. */
uint64_t event_threshold(const NamedEvent *event, uint64_t common);

bool event_is_time(const NamedEvent *event);
