#include "collect/triggers/counters.h"

#include "collect/runtime/identity.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/kernel.h"
#include "events/papi_library.h"
#include "events/reason.h"

#include <errno.h>

/* The kernel's number for the CPU clock of a thread of this process. It needs no perf event. */
static clockid_t clock_of_thread(pid_t tid)
{
    enum {
        ID_SHIFT = 3,
        SCHEDULER_TIME_OF_A_THREAD = 6
    };
    return (clockid_t)(~(unsigned)tid << ID_SHIFT | SCHEDULER_TIME_OF_A_THREAD);
}

static const char *start_counter(Counters *counters, const NamedEvent *event, size_t index)
{
    if (event_is_time(event))
        return NULL;

    if (event->source == EVENT_OF_KERNEL) {
        int error = kept_event_take(&counters->kernel_events[index],
                                    kernel_event_open(event->kernel_event, 0));
        return error != 0 ? kernel_event_explain(error) : NULL;
    }

    const char *failure = papi_library_open();
    return failure != NULL ? failure : papi_set_add(&counters->papi_set, event->name, true);
}

static void give_up(Counters *counters, const EventList *events, size_t index, const char *reason)
{
    counters->works[index] = false;
    notices_add(CAPTURE_NOTICE_NO_COUNT, events->events[index].name, reason);
}

void counters_start(Counters *counters, const EventList *events)
{
    int saved_errno = errno;
    *counters = (Counters){.tid = kernel_tid(), .papi_set = PAPI_NO_SET};

    /* PAPI cannot be started again in a forked child without stopping the parent's counters. */
    for (size_t i = 0; i < events->count; i++) {
        if (events->events[i].source == EVENT_OF_PAPI && identity()->is_fork)
            continue;
        const char *failure = start_counter(counters, &events->events[i], i);
        counters->works[i] = true;
        if (failure != NULL)
            give_up(counters, events, i, failure);
    }

    const char *failure =
        counters->papi_set != PAPI_NO_SET ? papi_set_start(counters->papi_set) : NULL;
    for (size_t i = 0; i < events->count && failure != NULL; i++) {
        if (events->events[i].source == EVENT_OF_PAPI)
            give_up(counters, events, i, failure);
    }
    errno = saved_errno;
}

void counters_disown(Counters *counters)
{
    for (size_t i = 0; i < EVENT_LIST_CAPACITY; i++)
        kept_event_close(&counters->kernel_events[i]);
    counters->papi_set = PAPI_NO_SET;
}

void counters_stop(Counters *counters)
{
    int saved_errno = errno;
    papi_set_destroy(&counters->papi_set);
    counters_disown(counters);
    errno = saved_errno;
}

/* PAPI reads a library's own counter as -1 until the library has made it. */
static uint64_t count_of(long long value)
{
    return value > 0 ? (uint64_t)value : 0;
}

static uint64_t read_kernel_event(const KeptEvent *event, const char *name)
{
    KernelEventReading reading = {0};
    if (!kept_event_read_with_times(event, &reading))
        notices_add(CAPTURE_NOTICE_NO_COUNT, name,
                    N_("the program has closed its descriptor, so its counts are too low"));
    else if (kernel_event_was_multiplexed(&reading))
        notices_add(CAPTURE_NOTICE_MULTIPLEXED, name, "");
    return reading.count;
}

void counters_read(Counters *counters, const EventList *events, const uint64_t *before,
                   uint64_t *values)
{
    int saved_errno = errno;
    long long from_papi[EVENT_LIST_CAPACITY];
    const long long *next_from_papi = from_papi;
    bool has_papi =
        counters->papi_set != PAPI_NO_SET && papi_set_read(counters->papi_set, from_papi);

    for (size_t i = 0; i < events->count; i++) {
        const NamedEvent *event = &events->events[i];
        uint64_t value = 0;
        if (!counters->works[i])
            value = 0;
        else if (event_is_time(event))
            value = kernel_clock_ns(clock_of_thread(counters->tid));
        else if (event->source == EVENT_OF_PAPI && has_papi)
            value = count_of(*next_from_papi++);
        else
            value = read_kernel_event(&counters->kernel_events[i], event->name);
        values[i] = value > before[i] ? value : before[i];
    }
    errno = saved_errno;
}
