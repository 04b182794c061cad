#include "analysis/threshold_check.h"

#include "analysis/costs.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    FEWEST_SAMPLES = 100,
    WANTED_SAMPLES = 2000,
    LOWEST_THRESHOLD = 2,

    /* For each second of CPU time. A sample takes some 10 µs. */
    HIGHEST_RATE = 10000,
    WANTED_RATE = 1000,
};

static double round_threshold(double threshold)
{
    return fmax(pow(10, round(log10(fmax(threshold, 1)))), LOWEST_THRESHOLD);
}

/* A polled event passes many thresholds between two interruptions of the program. */
static guint64 count_interruptions(const Process *process, EventId event)
{
    guint64 count = 0;

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        for (guint j = 0; j < thread->series->len; j++) {
            const SampleSeries *series = g_ptr_array_index(thread->series, j);
            if (series->event == event)
                count += series_length(series) + series->summed_away;
        }
    }
    return count;
}

static void check_event(Profile *profile, const Event *event, guint64 samples,
                        guint64 interruptions, double cpu_seconds)
{
    double total = fmax((double)samples, 1) * (double)event->threshold;
    double lower = round_threshold(total / WANTED_SAMPLES);
    guint count = MIN(samples, G_MAXUINT);

    if (samples < FEWEST_SAMPLES && lower < (double)event->threshold)
        profile_warn(profile, "threshold",
                     ngettext("%s gave only %u sample; try --threshold %.0f (or VMON_FREQ)",
                              "%s gave only %u samples; try --threshold %.0f (or VMON_FREQ)",
                              count),
                     event->name, count, lower);
    else if (samples == 0)
        profile_warn(profile, "threshold",
                     _("%s gave no samples: it does not occur in this program's own code"),
                     event->name);
    else if (interruptions > WANTED_SAMPLES && cpu_seconds > 0 &&
             (double)interruptions / cpu_seconds > HIGHEST_RATE)
        profile_warn(profile, "threshold",
                     _("%s gave %.0f samples for each second of CPU time, which slows the program "
                       "and distorts it; try --threshold %.0f (or VMON_FREQ)"),
                     event->name, (double)interruptions / cpu_seconds,
                     round_threshold(total / fmax(WANTED_RATE * cpu_seconds, 2 * FEWEST_SAMPLES)));
}

void threshold_check(Profile *profile)
{
    g_autoptr(Filter) everything = filter_new();
    double cpu_seconds = 0;
    for (guint i = 0; i < profile->processes->len; i++)
        cpu_seconds += process_cpu_seconds(profile_process(profile, i));

    for (EventId id = 0; id < profile->events->len; id++) {
        const Event *event = profile_event(profile, id);
        if (event->threshold == 0 || id == profile_find_event(profile, CPU_TIME_EVENT_NAME))
            continue;

        guint64 interruptions = event->lost;
        for (guint i = 0; i < profile->processes->len; i++)
            interruptions += count_interruptions(profile_process(profile, i), id);

        g_autoptr(Costs) costs = costs_new(profile, everything, id);
        check_event(profile, event, costs->total.hits + event->lost, interruptions, cpu_seconds);
    }
}
