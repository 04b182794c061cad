#include "collect/sample/papi_source.h"

#include "collect/runtime/notices.h"
#include "collect/sample/plan.h"

#include <errno.h>

static const NamedEvent *event_at(const PapiSource *source, size_t position)
{
    return &plan()->list.events[source->events[position]];
}

static void add_events(PapiSource *source)
{
    for (uint32_t i = 0; i < plan()->list.count; i++) {
        const NamedEvent *event = &plan()->list.events[i];
        if (event->source != EVENT_OF_PAPI)
            continue;

        const char *refusal = papi_set_add(&source->set, event->name, false);
        if (refusal == NULL)
            source->events[source->count++] = i;
        else
            notices_add(CAPTURE_NOTICE_NO_EVENT, event->name, refusal);
    }
}

/* PAPI wants all events added before the first is watched. */
void papi_source_start(PapiSource *source, PapiOverflowHandler on_overflow)
{
    const NamedEvent *last = NULL;
    const char *failure = NULL;
    uint32_t polled = 0;

    *source = (PapiSource){.set = PAPI_NO_SET};
    add_events(source);
    for (size_t i = 0; i < source->count && failure == NULL; i++) {
        last = event_at(source, i);
        if (plan()->polls_papi || papi_event_is_derived(last->name)) {
            polled |= UINT32_C(1) << i;
            notices_add(CAPTURE_NOTICE_POLLED, last->name, "");
        } else {
            failure = papi_set_watch(source->set, last->name, last->threshold, on_overflow);
        }
    }
    if (last == NULL)
        return;

    if (failure == NULL)
        failure = papi_set_start(source->set);
    if (failure == NULL)
        source->polled = polled;
    else
        notices_add(CAPTURE_NOTICE_NO_EVENT, last->name, failure);
}

void papi_source_stop(PapiSource *source)
{
    int saved_errno = errno;

    /* First, so that no tick reads a set that is half destroyed. */
    source->polled = 0;
    papi_set_destroy(&source->set);
    errno = saved_errno;
}

void papi_source_take(const PapiSource *source, long long overflowed, uint32_t *weights)
{
    uint32_t events = papi_set_overflowed_events(source->set, overflowed);

    for (size_t i = 0; i < source->count; i++)
        weights[source->events[i]] = (events >> i) & 1;
}

/* The thresholds that the count has passed. A difference of two counters can fall for a while. */
static uint32_t weigh(long long count, long long threshold, long long *weighed)
{
    long long passed = count > *weighed ? (count - *weighed) / threshold : 0;
    uint32_t weight = passed < INT32_MAX ? (uint32_t)passed : INT32_MAX;
    *weighed += weight * threshold;
    return weight;
}

void papi_source_poll(PapiSource *source, uint32_t *weights)
{
    long long counts[EVENT_LIST_CAPACITY];
    uint32_t polled = source->polled;
    if (polled == 0)
        return;

    int saved_errno = errno;
    bool is_read = papi_set_read(source->set, counts);
    errno = saved_errno;

    for (size_t i = 0; i < source->count && is_read; i++) {
        if ((polled >> i) & 1)
            weights[source->events[i]] =
                weigh(counts[i], (long long)event_at(source, i)->threshold, &source->weighed[i]);
    }
}
