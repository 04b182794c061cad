/* Sees which perf events PAPI opens on the collector's behalf. A static program has no wrapper of
 * syscall(), and sees none. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    EVENT_WATCH_CAPACITY = 32,
};

typedef struct {
    /* Of the latest that overflows; its period is 0 if there was none. */
    struct perf_event_attr overflowing;

    size_t count;
    int descriptors[EVENT_WATCH_CAPACITY];
    uint64_t ids[EVENT_WATCH_CAPACITY];
} EventWatch;

/* All on one thread. Those that were closed again before the end are left out. */
void event_watch_begin(EventWatch *watch);
void event_watch_end(void);

/* For the wrapper. Does nothing unless the calling thread is being watched. */
void event_watch_note(const struct perf_event_attr *attributes, int descriptor);

/* False if the program has closed one, whose number may now be a file of its own. Signal-safe. */
bool event_watch_all_are_open(const EventWatch *watch);
