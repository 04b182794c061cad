#include "collect/cpu/sample_pace.h"

#include "collect/cpu/plan.h"
#include "collect/runtime/measuring.h"
#include "collect/runtime/system/kernel.h"

enum {
    /* A sample from the event takes some 50 µs in a virtual machine, several times the timer's. Its
     * rate is halved after 2, 8 and 32 s, when there are samples enough for the shares. */
    SAMPLES_AT_FULL_RATE = 500,
    MOST_EARLY_THINNING = 8,
    MOST_LATE_THINNING = 1024,

    /* Beside the event, the timer is only there for system time. */
    PERIODS_ALERT_TO_SYSTEM_TIME = 256,

    /* The kernel starts and stops the event's timer at each switch of threads, which takes 5 µs in
     * a virtual machine. */
    SIGNALS_PER_COUNT = 24,
    MOST_SWITCHES_PER_SECOND = 5000,
    LEAST_CPU_NS_PER_SWITCH = 25000,
};

static void restore_full_rate(SamplePace *pace)
{
    pace->measured_from_boot_ns = measuring_state().begin_boot_ns;
    pace->measured_samples = 0;
    pace->next_early_thinning = SAMPLES_AT_FULL_RATE;
    pace->early_thinning = 1;
    pace->late_thinning = 1;
}

void sample_pace_start(SamplePace *pace, bool timer_is_polled, const ThreadUsage *now)
{
    *pace = (SamplePace){.timer_is_polled = timer_is_polled, .counted_from = *now};
    restore_full_rate(pace);
}

void sample_pace_add_sample(SamplePace *pace, bool has_event)
{
    /* A short stretch that the program has picked out deserves the full rate. */
    if (measuring_state().begin_boot_ns != pace->measured_from_boot_ns)
        restore_full_rate(pace);
    if (!measuring_is_on())
        return;
    pace->measured_samples++;

    if (has_event && plan()->thins_early && pace->measured_samples >= pace->next_early_thinning &&
        pace->early_thinning < MOST_EARLY_THINNING) {
        pace->next_early_thinning =
            pace->measured_samples + pace->early_thinning * SAMPLES_AT_FULL_RATE * 3 / 2;
        pace->early_thinning *= 2;
    }

    /* So that a long run's file grows ever more slowly. */
    uint64_t between = plan()->samples_between_thinnings;
    if (between != 0 && pace->measured_samples % between == 0 &&
        pace->late_thinning < MOST_LATE_THINNING)
        pace->late_thinning *= 2;
}

void sample_pace_count_switches(SamplePace *pace)
{
    /* The timer cannot stand in for a rate above the tick's. */
    if (++pace->counted_signals < SIGNALS_PER_COUNT ||
        plan()->cpu_period_ns < plan()->timer_period_ns)
        return;

    ThreadUsage now = thread_usage_read();
    uint64_t switches = (uint64_t)(now.switches - pace->counted_from.switches);
    uint64_t elapsed_ns = now.monotonic_ns - pace->counted_from.monotonic_ns;
    if (pace->switches_often)
        switches *= 2; /* So that a thread near the limit does not go back and forth. */

    pace->switches_often =
        switches * (NANOSECONDS_PER_SECOND / MOST_SWITCHES_PER_SECOND) > elapsed_ns ||
        switches * LEAST_CPU_NS_PER_SWITCH > now.cpu_ns - pace->counted_from.cpu_ns;
    pace->counted_from = now;
    pace->counted_signals = 0;
}

void sample_pace_note_system_time(SamplePace *pace, uint64_t cpu_ns)
{
    pace->in_kernel_at_ns = cpu_ns;
}

Spacing sample_pace_spacing(const SamplePace *pace, bool has_event, uint64_t cpu_ns)
{
    Spacing spacing = {.event = 0, .timer = pace->late_thinning};
    if (!has_event || pace->switches_often)
        return spacing;

    /* Only a signal at every tick tells page faults from the program's own code. */
    spacing.event = pace->early_thinning * pace->late_thinning;
    uint64_t alert_ns = PERIODS_ALERT_TO_SYSTEM_TIME * plan()->timer_period_ns;
    if (cpu_ns - pace->in_kernel_at_ns > alert_ns && !pace->timer_is_polled)
        spacing.timer = spacing.event;
    return spacing;
}
