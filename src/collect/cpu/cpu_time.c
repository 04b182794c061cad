#include "collect/cpu/cpu_time.h"

#include "collect/cpu/mode_probe.h"
#include "collect/cpu/plan.h"
#include "collect/runtime/notices.h"
#include "collect/runtime/system/hash.h"
#include "collect/runtime/system/kernel.h"
#include "collect/runtime/thread_lives.h"
#include "collect/stack/unwind/stubs.h"

enum {
    SAMPLES_PER_ROUNDING = 16,

    /* Some loop has the rhythm of any one interval, so it is drawn anew now and then. */
    PERIODS_PER_INTERVAL = 128,

    /* An event goes on firing while its thread is in the kernel, so it must not be too fast. */
    SHORTEST_FIRST_DELAY_NS = 50000,

    /* By chance, the ticks miss this many periods of system time in a row once in 2^16. */
    MOST_PERIODS_OWED = 16,

    /* More than this is not left to the last sample, which may be far from the system calls. */
    MOST_PERIODS_LEFT_OVER = 4,

    /* Interrupts, and calls that the ticks keep missing, are owed too. So a tick in the kernel gets
     * little more than its period, and what earlier ones have not used. */
    PARTS_EXTRA = 8,
    MOST_PERIODS_SAVED = 8,
};

/* What threads that ended young, and had only the timer, have used beyond their samples. */
static _Atomic int64_t left_by_young_threads_ns;

/* As the latest thread has found. */
static atomic_bool events_work;

void cpu_time_begin_process(void)
{
    left_by_young_threads_ns = 0;
}

static uint64_t smaller(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

static uint64_t random_below(CpuTime *source, uint64_t limit)
{
    source->random = hash_mix(source->random, HASH_MULTIPLIER);
    return source->random % limit;
}

static uint64_t timer_period_ns(const CpuTime *source)
{
    return source->spacing.timer * plan()->timer_period_ns;
}

/* That of the timer, or of the event if that is longer. */
static uint64_t longer_period_ns(const CpuTime *source)
{
    Spacing spacing = source->spacing;
    return (spacing.event > spacing.timer ? spacing.event : spacing.timer) *
           plan()->timer_period_ns;
}

static bool has_event(const CpuTime *source)
{
    return source->event.mapping != NULL || source->expected_end_ns != 0;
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

/* A few per cent off the period, which many programs have as their rhythm. */
static void choose_interval(CpuTime *source)
{
    uint64_t period_ns = source->spacing.event * plan()->cpu_period_ns;
    uint64_t offset_ns = period_ns / 32 + random_below(source, period_ns / 16);
    source->interval_ns =
        random_below(source, 2) == 0 ? period_ns - offset_ns : period_ns + offset_ns;
    source->interval_chosen_ns = source->signalled_ns;
}

void cpu_time_stop_event(CpuTime *source)
{
    perf_source_stop(&source->event);
    source->first_late_ns = 0;
    source->expected_end_ns = 0;
}

static void restart_event(CpuTime *source)
{
    cpu_time_stop_event(source);
    if (source->spacing.event != 0)
        perf_source_start(&source->event, plan_open_cpu_event(source->interval_ns));
}

/* With the first sample at a random point of the interval, even the shortest thread's expected
 * weight is its CPU time. An event has only one period, so that sample has an event of its own. It
 * takes longer to set up than a brief thread to run, and so is left out if it would come too late.
 */
static void start_first_event(CpuTime *source, uint64_t life_bound_ns)
{
    uint64_t delay_ns = random_below(source, source->interval_ns);
    if (delay_ns < SHORTEST_FIRST_DELAY_NS)
        delay_ns = SHORTEST_FIRST_DELAY_NS;

    source->expected_end_ns = delay_ns > life_bound_ns ? source->started_ns + life_bound_ns : 0;
    if (source->expected_end_ns != 0) {
        source->covered_ns = source->started_ns + delay_ns - source->interval_ns;
        return;
    }
    if (perf_source_start_once(&source->event, plan_open_cpu_event(delay_ns)) != 0)
        return;

    uint64_t due_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID) + delay_ns;
    source->first_late_ns = due_ns + delay_ns * 3 / 4;
    source->covered_ns = due_ns - source->interval_ns;
}

void cpu_time_start(CpuTime *source, bool needs_timer)
{
    bool is_new = thread_lives_own_creation() != 0;
    ThreadUsage now = is_new ? thread_usage_read_clocks() : thread_usage_read();
    *source = (CpuTime){
        .spacing = {1, 1},
        .started_ns = now.cpu_ns,
        .signalled_ns = now.cpu_ns,
        .covered_ns = now.cpu_ns,
        .system_allowance_ns = MOST_PERIODS_SAVED * plan()->timer_period_ns,
        .at_latest_tick = now,
        .random = hash_mix(now.monotonic_ns, (uintptr_t)source),
    };
    sample_pace_start(&source->pace, needs_timer, &now);
    rhythm_start(&source->rhythm, &now);

    if (plan()->cpu_time >= 0 || needs_timer)
        cpu_timer_start(&source->timer, plan()->timer_period_ns, plan()->tick_ns, source->random);
    if (plan()->cpu_time < 0)
        return;

    choose_interval(source);
    start_first_event(source, events_work ? thread_lives_bound_ns() : UINT64_MAX);
    events_work = has_event(source);
    source->spacing.event = has_event(source);
}

void cpu_time_stop(CpuTime *source)
{
    cpu_timer_stop(&source->timer);
    perf_source_stop(&source->event);
}

static void follow_pace(CpuTime *source, uint64_t now_ns, bool has_overflowed)
{
    Spacing before = source->spacing;
    bool may_have_event = has_event(source) || (before.event == 0 && events_work);
    source->spacing = sample_pace_spacing(&source->pace, may_have_event, now_ns);

    if (source->spacing.timer != before.timer)
        cpu_timer_set_period(&source->timer, timer_period_ns(source));

    /* Just after an overflow, a new event loses nothing of the interval. */
    bool has_had_its_turn = has_overflowed && now_ns - source->interval_chosen_ns >
                                                  PERIODS_PER_INTERVAL * longer_period_ns(source);
    if (source->spacing.event == before.event && !has_had_its_turn)
        return;

    if (source->spacing.event != 0)
        choose_interval(source);
    restart_event(source);
    if (source->spacing.event != 0)
        events_work = has_event(source);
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
    sample_pace_add_sample(&source->pace, has_event(source));

    source->unweighed_ns += (int64_t)time_ns;
    int64_t rounded_ns = source->unweighed_ns + (int64_t)source->rounding_ns;
    int64_t weight = rounded_ns > 0 ? rounded_ns / period_ns : 0;
    source->unweighed_ns -= weight * period_ns;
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

/* The tick stands in for the event that was left out, which now has to be made after all. */
static uint64_t take_from_lasting_thread(CpuTime *source, uint64_t now_ns)
{
    uint64_t time_ns = cover(source, owed_ns(source, now_ns, source->interval_ns));
    start_first_event(source, UINT64_MAX);
    return time_ns;
}

static uint64_t take_user_time(CpuTime *source, uint64_t now_ns)
{
    if (source->expected_end_ns != 0)
        return now_ns > source->expected_end_ns ? take_from_lasting_thread(source, now_ns) : 0;

    uint32_t overflows = perf_source_take(&source->event);

    /* Where the first overflow fell in the kernel, the one that has come stands for nothing. */
    if (source->first_late_ns != 0 && (overflows > 0 || now_ns > source->first_late_ns)) {
        overflows = now_ns <= source->first_late_ns;
        restart_event(source);
    }

    /* The event's clock also runs while a hypervisor has taken the processor away. */
    int64_t lead_ns = (int64_t)(source->covered_ns - now_ns);
    if (lead_ns > (int64_t)(longer_period_ns(source) * 5 / 4))
        return 0;
    return cover(source, overflows * source->interval_ns);
}

static uint64_t take_system_time(CpuTime *source, uint32_t ticks, uint64_t now_ns)
{
    /* A young thread may end before its clock shows what it owes. */
    uint64_t ticked_ns = ticks * timer_period_ns(source);
    if (is_young(source, now_ns))
        return cover(source, ticked_ns);

    uint64_t most_saved_ns = MOST_PERIODS_SAVED * plan()->timer_period_ns + source->interval_ns;
    uint64_t allowance_ns =
        smaller(source->system_allowance_ns, most_saved_ns) + ticked_ns + ticked_ns / PARTS_EXTRA;
    uint64_t time_ns = smaller(owed_ns(source, now_ns, source->interval_ns), allowance_ns);
    source->system_allowance_ns = allowance_ns - time_ns;
    return cover(source, time_ns);
}

typedef struct {
    uint64_t now_ns;
    uint32_t ticks; /* 0 unless the timer has sent it. */
    CaptureMode mode;
    bool is_in_kernel;
    uint64_t ticked_system_ns; /* Since the timer's signal before. */
} Signal;

static Signal read_event_signal(const ucontext_t *context)
{
    return (Signal){.now_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID),
                    .mode = stubs_is_after_system_call(context) ? CAPTURE_MODE_SYSTEM_CALL
                                                                : CAPTURE_MODE_USER};
}

static Signal read_timer_signal(CpuTime *source, uint32_t ticks, const ucontext_t *context)
{
    ThreadUsage before = source->at_latest_tick;
    ThreadUsage now = thread_usage_read();
    source->at_latest_tick = now;

    uint64_t ticked_ns = now.ticked_ns - before.ticked_ns;
    uint64_t system_ns = ticked_ns - smaller(now.ticked_user_ns - before.ticked_user_ns, ticked_ns);
    if (system_ns > 0)
        sample_pace_note_system_time(&source->pace, now.cpu_ns);
    if (!events_work &&
        rhythm_add_signal(&source->rhythm, &now, plan()->tick_ns, timer_period_ns(source)))
        notices_add(CAPTURE_NOTICE_IN_STEP, "", "");

    CaptureMode mode = mode_probe_classify(&before, &now, context);
    return (Signal){now.cpu_ns, ticks, mode,
                    mode != CAPTURE_MODE_USER || mode_probe_was_in_kernel(&before, &now),
                    system_ns};
}

static uint64_t take_unseen_time(CpuTime *source, Signal signal)
{
    /* The timer was spaced out, and has missed it. The next call must not be charged with it. */
    if (source->spacing.timer > source->pace.late_thinning && !signal.is_in_kernel &&
        signal.ticked_system_ns > 0)
        return cover(source, smaller(signal.ticked_system_ns, owed_ns(source, signal.now_ns, 1)));

    uint64_t most_owed_ns = MOST_PERIODS_OWED * longer_period_ns(source);
    return cover(source, owed_ns(source, signal.now_ns, most_owed_ns));
}

static CpuTimeSample take_beside_event(CpuTime *source, Signal signal)
{
    uint64_t time_ns = take_user_time(source, signal.now_ns);
    uint64_t silent_ns = signal.now_ns - source->signalled_ns;
    if (signal.is_in_kernel) {
        time_ns += take_system_time(source, signal.ticks, signal.now_ns);
    } else if (silent_ns > 3 * longer_period_ns(source) && !source->was_in_kernel) {
        /* Neither source has fired: the machine has stalled, and charged that to this code. After
         * a signal from the kernel, it is more likely system time that the ticks have missed. */
        time_ns +=
            cover(source, smaller(silent_ns, owed_ns(source, signal.now_ns, source->interval_ns)));
    }

    CpuTimeSample sample = {.weight = weigh(source, time_ns), .mode = signal.mode};
    sample.unseen_weight = weigh(source, take_unseen_time(source, signal));
    return sample;
}

CpuTimeSample cpu_time_take(CpuTime *source, const siginfo_t *info, const ucontext_t *context)
{
    uint32_t ticks = cpu_timer_weight(info);
    Signal signal =
        ticks > 0 ? read_timer_signal(source, ticks, context) : read_event_signal(context);

    CpuTimeSample sample = {.mode = signal.mode};
    if (has_event(source))
        sample = take_beside_event(source, signal);
    else
        sample.weight = weigh(source, take_from_timer_alone(source, ticks, signal.now_ns));
    source->signalled_ns = signal.now_ns;
    source->was_in_kernel = signal.is_in_kernel;

    sample_pace_count_switches(&source->pace);
    follow_pace(source, signal.now_ns, has_event(source) && ticks == 0 && sample.weight > 0);
    return sample;
}

CpuTimeSample cpu_time_take_overdue(CpuTime *source)
{
    CpuTimeSample sample = {0};
    uint64_t now_ns = kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    if (plan()->cpu_time < 0 || !source->timer.is_running)
        return sample;

    if (is_young(source, now_ns)) {
        if (!has_event(source))
            atomic_fetch_add(&left_by_young_threads_ns, (int64_t)(now_ns - source->covered_ns));
        return sample;
    }

    uint64_t missed_ns = owed_ns(source, source->signalled_ns, plan()->cpu_period_ns);
    if (has_event(source) && missed_ns > MOST_PERIODS_LEFT_OVER * longer_period_ns(source))
        sample.unseen_weight = weigh(source, cover(source, missed_ns));
    sample.weight = weigh(source, cover(source, owed_ns(source, now_ns, plan()->cpu_period_ns)));
    return sample;
}
