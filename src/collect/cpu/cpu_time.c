#include "collect/cpu/cpu_time.h"

#include "collect/cpu/plan.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"
#include "collect/stack/unwind/stubs.h"

#include <sys/resource.h>

enum {
    MOST_THINNING = 1024,
    SAMPLES_PER_ROUNDING = 16,

    /* An event goes on firing while its thread is in the kernel, so it must not be too fast. */
    SHORTEST_FIRST_DELAY_NS = 50000,

    /* By chance, the ticks miss this many periods of system time in a row once in 2^16. */
    MOST_PERIODS_OWED = 16,

    /* The kernel starts and stops the event's timer at each switch of threads, which takes 5 µs in
     * a virtual machine. */
    SIGNALS_PER_WINDOW = 24,
    MOST_SWITCHES_PER_SECOND = 5000,
    LEAST_CPU_NS_PER_SWITCH = 25000,
};

/* What threads that ended young, and had only the timer, have used beyond their samples. */
static _Atomic int64_t left_by_young_threads_ns;

void cpu_time_begin_process(void)
{
    left_by_young_threads_ns = 0;
}

static uint64_t random_below(CpuTime *source, uint64_t limit)
{
    source->random = hash_mix(source->random, HASH_MULTIPLIER);
    return source->random % limit;
}

static uint64_t timer_period_ns(const CpuTime *source)
{
    return source->thinning * plan()->timer_period_ns;
}

static bool has_event(const CpuTime *source)
{
    return source->event.mapping != NULL;
}

static bool is_young(const CpuTime *source, uint64_t now_ns)
{
    return now_ns - source->started_ns < 2 * timer_period_ns(source);
}

/* In whole multiples of `unit_ns`. */
static uint64_t owed_ns(const CpuTime *source, uint64_t now_ns, uint64_t unit_ns)
{
    int64_t owed = (int64_t)(now_ns - source->covered_ns);
    return owed > 0 ? (uint64_t)owed / unit_ns * unit_ns : 0;
}

/* A few per cent short of the period, by a random amount, so that no program has its rhythm. */
static void choose_interval(CpuTime *source)
{
    uint64_t period_ns = source->thinning * plan()->cpu_period_ns;
    source->interval_ns = period_ns - period_ns / 32 - random_below(source, period_ns / 32);
}

static void restart_event(CpuTime *source)
{
    perf_source_stop(&source->event);
    source->first_late_ns = 0;
    if (!source->switches_often)
        perf_source_start(&source->event, plan_open_cpu_event(source->interval_ns));
}

/* With the first sample at a random point of the interval, even the shortest thread's expected
 * weight is its CPU time. An event has only one period, so that sample has an event of its own. */
static void start_first_event(CpuTime *source)
{
    uint64_t delay_ns = random_below(source, source->interval_ns);
    if (delay_ns < SHORTEST_FIRST_DELAY_NS)
        delay_ns = SHORTEST_FIRST_DELAY_NS;
    if (perf_source_start_once(&source->event, plan_open_cpu_event(delay_ns)) != 0)
        return;

    uint64_t due_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) + delay_ns;
    source->first_late_ns = due_ns + delay_ns * 3 / 4;
    source->covered_ns = due_ns - source->interval_ns;
}

static long count_switches(void)
{
    struct rusage usage = {0};
    KERNEL_CALL(SYS_getrusage, RUSAGE_THREAD, (long)&usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

static void start_window(CpuTime *source, uint64_t now_ns)
{
    source->window.signals = 0;
    source->window.switches = count_switches();
    source->window.cpu_ns = now_ns;
    source->window.monotonic_ns = kernel_clock_ns(CLOCK_MONOTONIC);
}

void cpu_time_start(CpuTime *source, bool needs_timer)
{
    uint64_t now_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    *source = (CpuTime){
        .started_ns = now_ns, .signalled_ns = now_ns, .covered_ns = now_ns, .thinning = 1};
    mode_probe_start(&source->mode_probe);
    start_window(source, now_ns);
    source->random = hash_mix(source->window.monotonic_ns, (uint64_t)kernel_tid());

    if (plan()->cpu_time >= 0 || needs_timer)
        cpu_timer_start(&source->timer, plan()->timer_period_ns);
    if (plan()->cpu_time >= 0) {
        choose_interval(source);
        start_first_event(source);
    }
}

void cpu_time_stop(CpuTime *source)
{
    cpu_timer_stop(&source->timer);
    perf_source_stop(&source->event);
}

/* A thread that switches very often is left to the timer meanwhile, unless that is too slow. */
static void watch_switches(CpuTime *source, uint64_t now_ns)
{
    if (++source->window.signals < SIGNALS_PER_WINDOW ||
        plan()->cpu_period_ns < plan()->timer_period_ns)
        return;

    uint64_t switches = (uint64_t)(count_switches() - source->window.switches);
    uint64_t elapsed_ns = kernel_clock_ns(CLOCK_MONOTONIC) - source->window.monotonic_ns;
    if (source->switches_often)
        switches *= 2; /* So that a thread near the limit does not go back and forth. */
    bool is_often = switches * (NANOSECONDS_PER_SECOND / MOST_SWITCHES_PER_SECOND) > elapsed_ns ||
                    switches * LEAST_CPU_NS_PER_SWITCH > now_ns - source->window.cpu_ns;

    if (is_often != source->switches_often) {
        source->switches_often = is_often;
        restart_event(source);
    }
    start_window(source, now_ns);
}

/* A long run's samples grow rarer and heavier, so that its file grows ever more slowly. */
static void thin_if_due(CpuTime *source)
{
    uint64_t between = plan()->samples_between_thinnings;
    if (between == 0 || source->sample_count % between != 0 || source->thinning >= MOST_THINNING)
        return;

    source->thinning *= 2;
    cpu_timer_set_period(&source->timer, timer_period_ns(source));
    choose_interval(source);
    if (has_event(source))
        restart_event(source);
}

/* What is left over adds up to a period now and then. If it did so at even steps, they would undo
 * the interval's randomness; hence the point of rounding moves. */
static uint32_t weigh(CpuTime *source, uint64_t time_ns)
{
    if (time_ns == 0)
        return 0;

    int64_t period_ns = (int64_t)plan()->cpu_period_ns;
    if (source->sample_count++ % SAMPLES_PER_ROUNDING == 0)
        source->rounding_ns = random_below(source, (uint64_t)period_ns);

    source->unweighed_ns += (int64_t)time_ns;
    int64_t rounded_ns = source->unweighed_ns + (int64_t)source->rounding_ns;
    int64_t weight = rounded_ns > 0 ? rounded_ns / period_ns : 0;
    source->unweighed_ns -= weight * period_ns;
    thin_if_due(source);
    return (uint32_t)weight;
}

static uint64_t cover(CpuTime *source, uint64_t time_ns)
{
    source->covered_ns += time_ns;
    return time_ns;
}

/* A crowded scheduler starts threads just after a tick, so that too few are met. Those that are
 * make up for the others. */
static uint64_t take_from_timer_alone(CpuTime *source, uint32_t ticks, uint64_t now_ns)
{
    int64_t time_ns = (int64_t)cover(source, ticks * timer_period_ns(source));
    if (ticks > 0 && is_young(source, now_ns))
        time_ns += atomic_exchange(&left_by_young_threads_ns, 0);
    if (time_ns >= 0)
        return (uint64_t)time_ns;

    atomic_fetch_add(&left_by_young_threads_ns, time_ns);
    return 0;
}

static uint64_t take_user_time(CpuTime *source, uint64_t now_ns)
{
    uint32_t overflows = perf_source_take(&source->event);

    /* Where the first overflow fell in the kernel, the one that has come stands for nothing. */
    if (source->first_late_ns != 0 && (overflows > 0 || now_ns > source->first_late_ns)) {
        overflows = now_ns <= source->first_late_ns;
        restart_event(source);
    }

    /* The event's clock also runs while a hypervisor has taken the processor away. */
    int64_t lead_ns = (int64_t)(source->covered_ns - now_ns);
    if (lead_ns > (int64_t)timer_period_ns(source))
        return 0;
    return cover(source, overflows * source->interval_ns);
}

/* A young thread may end before its clock shows what it owes, so there a tick counts in full. */
static uint64_t take_system_time(CpuTime *source, uint32_t ticks, uint64_t now_ns)
{
    return cover(source, is_young(source, now_ns) ? ticks * timer_period_ns(source)
                                                  : owed_ns(source, now_ns, source->interval_ns));
}

CpuTimeSample cpu_time_take(CpuTime *source, const siginfo_t *info, const ucontext_t *context)
{
    uint64_t now_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    uint64_t silence_ns = now_ns - source->signalled_ns;
    source->signalled_ns = now_ns;

    uint32_t ticks = cpu_timer_weight(info);
    CpuTimeSample sample = {.mode = stubs_is_after_system_call(context) ? CAPTURE_MODE_SYSTEM_CALL
                                                                        : CAPTURE_MODE_USER};
    if (ticks > 0)
        sample.mode = mode_probe_classify(&source->mode_probe, context);
    watch_switches(source, now_ns);
    if (!has_event(source)) {
        sample.weight = weigh(source, take_from_timer_alone(source, ticks, now_ns));
        return sample;
    }

    uint64_t time_ns = take_user_time(source, now_ns);
    if (ticks > 0 && (sample.mode != CAPTURE_MODE_USER || source->mode_probe.was_in_kernel)) {
        time_ns += take_system_time(source, ticks, now_ns);
    } else if (silence_ns > 3 * timer_period_ns(source)) {
        /* Neither source has fired: the machine has stalled, and charged that to this code. */
        time_ns += cover(source, owed_ns(source, now_ns, source->interval_ns));
    }
    sample.weight = weigh(source, time_ns);

    uint64_t unseen_ns = owed_ns(source, now_ns, MOST_PERIODS_OWED * timer_period_ns(source));
    sample.unseen_weight = weigh(source, cover(source, unseen_ns));
    return sample;
}

uint32_t cpu_time_take_overdue(CpuTime *source)
{
    uint64_t now_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (plan()->cpu_time < 0 || !source->timer.is_running)
        return 0;

    if (is_young(source, now_ns)) {
        if (!has_event(source))
            atomic_fetch_add(&left_by_young_threads_ns, (int64_t)(now_ns - source->covered_ns));
        return 0;
    }
    uint64_t unit_ns = has_event(source) ? source->interval_ns : timer_period_ns(source);
    return weigh(source, cover(source, owed_ns(source, now_ns, unit_ns)));
}
