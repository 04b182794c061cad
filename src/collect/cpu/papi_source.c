#include "collect/cpu/papi_source.h"

#include "collect/cpu/plan.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/kernel.h"
#include "events/reason.h"

#include <errno.h>

/* PAPI tells of overflows by it. */
#define PAPI_SIGNAL_BIT (UINT64_C(1) << (SIGRTMIN + 2 - 1))

static const NamedEvent *event_at(const PapiSource *source, size_t position)
{
    return &plan()->list.events[source->events[position]];
}

static void add_events(PapiSource *source)
{
    for (uint32_t i = 0; i < plan()->list.count; i++) {
        const NamedEvent *event = &plan()->list.events[i];
        if (!plan_has_papi_event(i))
            continue;

        const char *refusal = papi_set_add(&source->set, event->name, false);
        if (refusal == NULL)
            source->events[source->count++] = i;
        else
            notices_add(CAPTURE_NOTICE_NO_EVENT, event->name, refusal);
    }
}

/* PAPI wants all events added before the first is watched. */
static void start_events(PapiSource *source, PapiOverflowHandler on_overflow)
{
    const NamedEvent *last = NULL;
    const char *failure = NULL;
    uint32_t polled = 0;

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

static bool has_overflows(const PapiSource *source)
{
    return source->set != PAPI_NO_SET && source->polled != (UINT32_C(1) << source->count) - 1;
}

void papi_source_start(PapiSource *source, PapiOverflowHandler on_overflow)
{
    *source = (PapiSource){.set = PAPI_NO_SET};
    event_watch_begin(&source->descriptors);
    start_events(source, on_overflow);
    event_watch_end();
}

static void note_loss(const PapiSource *source, const char *reason)
{
    for (size_t i = 0; i < source->count; i++)
        notices_add(CAPTURE_NOTICE_EVENT_LOST, event_at(source, i)->name, reason);
}

/* PAPI would read and close whatever files have the numbers now, so it is told nothing more. */
static void abandon_if_closed(PapiSource *source)
{
    if (source->set == PAPI_NO_SET || event_watch_all_are_open(&source->descriptors))
        return;

    note_loss(source, N_("the program has closed PAPI's descriptors"));
    source->polled = 0;
    source->set = PAPI_NO_SET;
}

static bool overflow_is_held_back(void)
{
    uint64_t waiting = 0;
    KERNEL_CALL(SYS_rt_sigpending, (long)&waiting, KERNEL_SIGNAL_SET_SIZE);
    return (waiting & PAPI_SIGNAL_BIT) != 0;
}

void papi_source_stop(PapiSource *source)
{
    int saved_errno = errno;
    long long counts[EVENT_LIST_CAPACITY];

    abandon_if_closed(source);
    if (has_overflows(source) && overflow_is_held_back())
        note_loss(source, N_("a thread has blocked PAPI's signal"));
    else if (source->set != PAPI_NO_SET && !papi_set_read(source->set, counts))
        note_loss(source, N_("PAPI can no longer read it"));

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
    abandon_if_closed(source);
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
