#include "collect/cpu/sources.h"

#include "collect/runtime/notices.h"
#include "collect/runtime/system/arch.h"
#include "collect/runtime/system/kernel.h"

#include "collect/stack/unwind/stubs.h"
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

    /* Where this fails, the timer takes all of the thread's time. */
    if (plan()->cpu_time >= 0 && plan()->perf_period_ns != 0)
        perf_source_start(
            &sources->perf[plan()->cpu_time],
            kernel_event_open(kernel_event_named("task-clock"), plan()->perf_period_ns));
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
    *sources = (Sources){.thinning = 1};

    mode_probe_start(&sources->mode_probe);
    start_perf_events(sources);
    papi_source_start(&sources->papi, on_papi_overflow);
    sources->covered_cpu_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (plan()->cpu_time >= 0 || sources->papi.polled != 0)
        cpu_timer_start(&sources->timer, plan()->timer_period_ns);
    errno = saved_errno;
}

void sources_stop(Sources *sources)
{
    cpu_timer_stop(&sources->timer);
    for (size_t i = 0; i < EVENT_LIST_CAPACITY; i++)
        perf_source_stop(&sources->perf[i]);
    if (sources->papi.set != PAPI_NO_SET) {
        bool was_closed = !event_watch_all_are_open(&sources->papi.descriptors);
        papi_source_stop(&sources->papi);
        if (!was_closed)
            papi_thread_end();
    }
}

/* A long run's samples grow rarer and heavier, so that its file grows ever more slowly. */
static void thin_if_due(Sources *sources)
{
    uint64_t interval = plan()->samples_between_thinnings;
    if (interval == 0 || ++sources->timer_samples % interval != 0 ||
        sources->thinning >= SOURCES_MOST_THINNING)
        return;

    sources->thinning *= 2;
    cpu_timer_set_period(&sources->timer, sources->thinning * plan()->timer_period_ns);
}

static void take_from_timer(Sources *sources, uint32_t periods, CaptureMode mode,
                            Overflows *overflows)
{
    int index = plan()->cpu_time;
    uint64_t time_ns = (uint64_t)periods * sources->thinning * plan()->timer_period_ns;
    sources->covered_cpu_ns += time_ns;

    /* In user time, the ticks and the perf event make up the rate together. The event is blind to
     * system time, so there a tick stands for its whole period. */
    if (sources->clock_overflows >= SOURCES_OVERFLOWS_TO_TAKE_OVER && mode == CAPTURE_MODE_USER) {
        overflows->weights[index] += periods;
        return;
    }

    sources->unweighed_ns += time_ns;
    overflows->weights[index] += sources->unweighed_ns / plan()->cpu_period_ns;
    overflows->modes[index] = mode;
    sources->unweighed_ns %= plan()->cpu_period_ns;
    thin_if_due(sources);
}

static uint32_t weigh_clock_overflows(Sources *sources, uint32_t count, const ucontext_t *context)
{
    bool has_taken_over = sources->clock_overflows >= SOURCES_OVERFLOWS_TO_TAKE_OVER;
    sources->clock_overflows += count;

    /* An interrupt that a system call has held up comes just after it. The timer counts those. */
    return has_taken_over && !stubs_is_after_system_call(context) ? count : 0;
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

    uint32_t periods = cpu_timer_weight(info);
    if (periods > 0)
        papi_source_poll(&sources->papi, overflows.weights);

    int cpu_time = plan()->cpu_time;
    if (cpu_time < 0)
        return overflows;
    overflows.weights[cpu_time] =
        weigh_clock_overflows(sources, overflows.weights[cpu_time], context);
    if (periods > 0)
        take_from_timer(sources, periods, mode_probe_classify(&sources->mode_probe, context),
                        &overflows);
    return overflows;
}

Overflows sources_take_overdue(Sources *sources)
{
    Overflows overflows = {0};
    papi_source_poll(&sources->papi, overflows.weights);

    uint64_t now_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (plan()->cpu_time < 0 || !sources->timer.is_running || now_ns <= sources->covered_cpu_ns)
        return overflows;

    uint64_t period_ns = sources->thinning * plan()->timer_period_ns;
    uint32_t periods = (uint32_t)((now_ns - sources->covered_cpu_ns) / period_ns);
    if (periods > 0)
        take_from_timer(sources, periods, CAPTURE_MODE_USER, &overflows);
    return overflows;
}
