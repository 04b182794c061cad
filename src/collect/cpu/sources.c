#include "collect/cpu/sources.h"

#include "collect/runtime/notices.h"

#include <errno.h>

static void start_perf_events(Sources *sources)
{
    for (size_t i = 0; i < plan()->list.count; i++) {
        const NamedEvent *event = &plan()->list.events[i];
        int error = plan_has_perf_event(i)
                        ? perf_source_start(&sources->perf[i], plan_open_perf_event(i))
                        : 0;
        if (error != 0)
            notices_add(CAPTURE_NOTICE_NO_EVENT, event->name, kernel_event_explain(error));
    }
}

static void note_shortfall(const PerfSource *source, const NamedEvent *event)
{
    if (source->was_throttled)
        notices_add(CAPTURE_NOTICE_THROTTLED, event->name, "");
    if (perf_source_was_multiplexed(source))
        notices_add(CAPTURE_NOTICE_MULTIPLEXED, event->name, "");
}

void sources_start(Sources *sources, PapiOverflowHandler on_papi_overflow)
{
    int saved_errno = errno;
    *sources = (Sources){0};

    start_perf_events(sources);
    papi_source_start(&sources->papi, on_papi_overflow);
    cpu_time_start(&sources->cpu_time, sources->papi.polled != 0);
    errno = saved_errno;
}

void sources_stop(Sources *sources)
{
    cpu_time_stop(&sources->cpu_time);
    for (size_t i = 0; i < EVENT_LIST_CAPACITY; i++)
        perf_source_stop(&sources->perf[i]);
    if (sources->papi.set != PAPI_NO_SET) {
        bool was_closed = !event_watch_all_are_open(&sources->papi.descriptors);
        papi_source_stop(&sources->papi);
        if (!was_closed)
            papi_thread_end();
    }
}

void sources_stop_events(Sources *sources)
{
    cpu_time_stop_event(&sources->cpu_time);
    for (size_t i = 0; i < plan()->list.count; i++) {
        if (sources->perf[i].mapping != NULL)
            notices_add(CAPTURE_NOTICE_EVENT_LOST, plan()->list.events[i].name,
                        kernel_event_explain(EAGAIN));
        perf_source_stop(&sources->perf[i]);
    }
}

Overflows sources_take(Sources *sources, const siginfo_t *info, const ucontext_t *context)
{
    Overflows overflows = {0};

    for (size_t i = 0; i < plan()->list.count; i++) {
        const KernelEvent *event = plan()->list.events[i].kernel_event;
        overflows.weights[i] = perf_source_take(&sources->perf[i]);
        note_shortfall(&sources->perf[i], &plan()->list.events[i]);
        if (event != NULL && event->is_fault)
            overflows.modes[i] = CAPTURE_MODE_PAGE_FAULT;
    }

    if (cpu_timer_weight(info) > 0)
        papi_source_poll(&sources->papi, overflows.weights);

    int index = plan()->cpu_time;
    if (index >= 0) {
        CpuTimeSample sample = cpu_time_take(&sources->cpu_time, info, context);
        note_shortfall(&sources->cpu_time.event, &plan()->list.events[index]);
        overflows.weights[index] = sample.weight;
        overflows.modes[index] = sample.mode;
        overflows.unseen_cpu_time = sample.unseen_weight;
    }
    return overflows;
}

Overflows sources_take_overdue(Sources *sources)
{
    Overflows overflows = {0};
    papi_source_poll(&sources->papi, overflows.weights);
    if (plan()->cpu_time >= 0) {
        CpuTimeSample sample = cpu_time_take_overdue(&sources->cpu_time);
        overflows.weights[plan()->cpu_time] = sample.weight;
        overflows.unseen_cpu_time = sample.unseen_weight;
    }
    return overflows;
}
