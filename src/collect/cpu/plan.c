#include "collect/cpu/plan.h"

#include "collect/cpu/cpu_timer.h"
#include "collect/runtime/event_watch.h"
#include "collect/runtime/identity.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/settings.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/warning.h"
#include "collect/stack/metrics.h"
#include "events/papi_library.h"
#include "format/run_layout.h"

#include <sys/prctl.h>

enum {
    /* 17 minutes at the default rate. A day then takes 7 halvings, and some 12 MB a thread. */
    SAMPLES_BETWEEN_THINNINGS = 250000,
};

static Plan current;
static bool is_stand_in; /* CPU time is sampled only because a fork has lost PAPI. */

static const char *try_kernel_event(const KernelEvent *event, uint64_t period)
{
    int descriptor = kernel_event_open(event, period);
    kernel_close(descriptor);
    return descriptor < 0 ? kernel_event_explain(-descriptor) : NULL;
}

static uint64_t at_least_shortest_period(uint64_t period_ns)
{
    uint64_t shortest_ns = NANOSECONDS_PER_SECOND / RUN_HIGHEST_RATE;
    return period_ns > shortest_ns ? period_ns : shortest_ns;
}

static const char *try_papi_event(const NamedEvent *event, struct perf_event_attr *translation)
{
    /* PAPI tries events of its own as it starts. */
    const char *failure = papi_library_open();
    if (failure != NULL)
        return failure;

    EventWatch watch;
    event_watch_begin(&watch);
    failure = papi_event_try(event->name, current.polls_papi ? 0 : event->threshold);
    event_watch_end();
    if (failure != NULL || watch.overflowing.sample_period == 0 || watch.overflowing.exclude_user)
        return failure;

    int descriptor = kernel_event_open_like(&watch.overflowing, event->threshold);
    kernel_close(descriptor);
    if (descriptor >= 0)
        *translation = watch.overflowing;
    return NULL;
}

static bool works(const NamedEvent *event, struct perf_event_attr *translation)
{
    const char *failure = NULL;
    if (event->source == EVENT_OF_KERNEL)
        failure = try_kernel_event(event->kernel_event, event->threshold);
    if (event->source == EVENT_OF_PAPI)
        failure = try_papi_event(event, translation);
    if (failure == NULL)
        return true;

    /* vmon tells its user when the run has ended. */
    notices_add(CAPTURE_NOTICE_NO_EVENT, event->name, failure);
    if (settings()->run_id == 0 && settings()->rank <= 0)
        warning_print_parts((const char *[]){event->name, " cannot be sampled: ", failure, NULL});
    return false;
}

static void read_events(void)
{
    char text[EVENT_LIST_CAPACITY * EVENT_NAME_SIZE];
    EventList wanted;
    settings_read_text(RUN_VARIABLE_EVENTS, text, sizeof text);

    const char *fault = event_list_parse(&wanted, text);
    if (fault != NULL)
        warning_print_parts((const char *[]){RUN_VARIABLE_EVENTS, "=", text, ": ", fault, NULL});

    uint64_t threshold = settings_read_number(RUN_VARIABLE_THRESHOLD, 1, 0);
    current.polls_papi = settings_read_number(RUN_VARIABLE_POLL, 0, 0) == 1;
    for (NamedEvent *event = wanted.events; event < wanted.events + wanted.count; event++) {
        event->threshold = event_threshold(event, threshold);
        if (event_is_time(event))
            event->threshold = at_least_shortest_period(event->threshold);
        if (works(event, &current.translations[current.list.count]))
            current.list.events[current.list.count++] = *event;
    }
    if (current.list.count == 0 && wanted.count > 0 && settings()->run_id == 0 &&
        settings()->rank <= 0)
        warning_print("sampling CPU time instead");
}

/* PAPI cannot be started again in a forked child without stopping the parent's counters. */
static void drop_papi_events(void)
{
    size_t count = current.list.count;
    current.list.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (plan_has_papi_event(i))
            continue;
        current.translations[current.list.count] = current.translations[i];
        current.list.events[current.list.count++] = current.list.events[i];
    }
    is_stand_in |= current.list.count == 0;
}

static void choose_rate(void)
{
    uint32_t rate = settings_read_number(RUN_VARIABLE_RATE, 1, 0);
    uint64_t period_ns =
        at_least_shortest_period(NANOSECONDS_PER_SECOND / (rate != 0 ? rate : RUN_DEFAULT_RATE));

    current.tick_ns = cpu_timer_tick_ns();
    current.timer_period_ns = period_ns > current.tick_ns ? period_ns : current.tick_ns;
    current.has_chosen_rate = rate != 0;
    current.has_cpu_event = settings_read_number(RUN_VARIABLE_TICK, 0, 0) != 1;
    if (current.has_cpu_event && current.has_chosen_rate) {
        int descriptor = plan_open_cpu_event(period_ns);
        current.has_cpu_event = descriptor >= 0;
        kernel_close(descriptor);
    }

    bool exceeds_timer = current.has_chosen_rate && current.has_cpu_event;
    current.cpu_period_ns = exceeds_timer ? period_ns : current.timer_period_ns;
    if (rate == 0)
        current.samples_between_thinnings =
            settings_read_number(RUN_VARIABLE_THINNING, 0, SAMPLES_BETWEEN_THINNINGS);
    current.thins_early = current.samples_between_thinnings == SAMPLES_BETWEEN_THINNINGS;
}

/* A shell's fork, which only calls exec, must not add CPU time to a run on counters. */
static uint32_t define_metric(const NamedEvent *event)
{
    const char *unit = event_is_time(event) ? CAPTURE_UNIT_NANOSECONDS : CAPTURE_UNIT_EVENTS;
    return metrics_define((CaptureMetric){.name = event->name, unit, event->threshold},
                          !is_stand_in);
}

void plan_make(void)
{
    if (identity()->is_fork) {
        drop_papi_events();
    } else {
        read_events();
        choose_rate();
    }
    if (current.list.count == 0)
        event_list_parse(&current.list, CAPTURE_EVENT_CPU_TIME);

    current.cpu_time = -1;
    for (size_t i = 0; i < current.list.count; i++) {
        if (current.list.events[i].source == EVENT_CPU_TIME) {
            current.list.events[i].threshold = current.cpu_period_ns;
            current.cpu_time = (int)i;
        }
        current.metrics[i] = define_metric(&current.list.events[i]);
    }
}

const Plan *plan(void)
{
    return &current;
}

static bool is_translated(size_t index)
{
    return current.list.events[index].source == EVENT_OF_PAPI &&
           current.translations[index].sample_period != 0;
}

bool plan_has_perf_event(size_t index)
{
    return current.list.events[index].source == EVENT_OF_KERNEL || is_translated(index);
}

bool plan_has_papi_event(size_t index)
{
    return current.list.events[index].source == EVENT_OF_PAPI && !is_translated(index);
}

int plan_open_perf_event(size_t index)
{
    const NamedEvent *event = &current.list.events[index];
    return is_translated(index)
               ? kernel_event_open_like(&current.translations[index], event->threshold)
               : kernel_event_open(event->kernel_event, event->threshold);
}

/* A seccomp filter may kill for the call. For a rate that was chosen, vmon has tried that. */
int plan_open_cpu_event(uint64_t period_ns)
{
    if (!current.has_cpu_event ||
        (!current.has_chosen_rate && KERNEL_CALL(SYS_prctl, PR_GET_SECCOMP) != 0))
        return -EPERM;

    /* A bare call, since the signal handler makes it too. */
    struct perf_event_attr attributes =
        kernel_event_attributes(kernel_event_named("task-clock"), period_ns);
    return (int)KERNEL_CALL(SYS_perf_event_open, (long)&attributes, 0, -1, -1,
                            PERF_FLAG_FD_CLOEXEC);
}
