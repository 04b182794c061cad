/* PAPI, loaded only when one of its events is asked for. Not signal-safe, except where noted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PAPI_NO_SET = -1,
};

/* `overflowed` has a bit for each event of the set, in the order that they were added. */
typedef void (*PapiOverflowHandler)(int set, void *address, long long overflowed, void *context);

/* All that return a text return NULL, or why they failed, in English. */

/* Before any other; harmless after the first call, which must not race. */
const char *papi_library_open(void);

/* Whether PAPI works it out from several counters, so that it cannot be watched. */
bool papi_event_is_derived(const char *event);

/* Makes a set for the calling thread if `*set` is PAPI_NO_SET. With `is_shared` other threads may
 * read it. */
const char *papi_set_add(int *set, const char *event, bool is_shared);
const char *papi_set_watch(int set, const char *event, uint64_t threshold,
                           PapiOverflowHandler handler);
const char *papi_set_start(int set);

/* In a handler, as safe as PAPI's own is. */
bool papi_set_read(int set, long long *values);
uint32_t papi_set_overflowed_events(int set, long long overflowed);

void papi_set_destroy(int *set);

/* Does nothing while the thread still has a set. */
void papi_thread_end(void);

/* Whether the event can be sampled or, with a threshold of 0, counted. */
const char *papi_event_try(const char *event, uint64_t threshold);

/* Calls `visit` for each preset or native event that PAPI has a name for. */
typedef void (*PapiEventVisitor)(const char *name, const char *description, void *data);
void papi_visit_events(bool is_native, PapiEventVisitor visit, void *data);
