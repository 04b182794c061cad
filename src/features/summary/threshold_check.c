#include "features/summary/threshold_check.h"

#include "query/costs.h"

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

static void check_metric(Profile *profile, const Metric *metric, guint64 samples,
                         guint64 interruptions, double cpu_seconds)
{
    double total = fmax((double)samples, 1) * (double)metric->threshold;
    double lower = round_threshold(total / WANTED_SAMPLES);
    guint count = MIN(samples, G_MAXUINT);

    if (samples < FEWEST_SAMPLES && lower < (double)metric->threshold)
        profile_warn(profile, "threshold",
                     ngettext("%s gave only %u sample; try --threshold %.0f (or VMON_FREQ)",
                              "%s gave only %u samples; try --threshold %.0f (or VMON_FREQ)",
                              count),
                     metric->name, count, lower);
    else if (samples == 0)
        profile_warn(profile, "threshold",
                     _("%s gave no samples: it does not occur in this program's own code"),
                     metric->name);
    else if (interruptions > WANTED_SAMPLES && cpu_seconds > 0 &&
             (double)interruptions / cpu_seconds > HIGHEST_RATE)
        profile_warn(profile, "threshold",
                     _("%s gave %.0f samples for each second of CPU time, which slows the program "
                       "and distorts it; try --threshold %.0f (or VMON_FREQ)"),
                     metric->name, (double)interruptions / cpu_seconds,
                     round_threshold(total / fmax(WANTED_RATE * cpu_seconds, 2 * FEWEST_SAMPLES)));
}

void threshold_check(Profile *profile, const Query *whole)
{
    double cpu_seconds = 0;
    for (guint i = 0; i < profile->processes->len; i++)
        cpu_seconds += process_cpu_seconds(profile_process(profile, i));

    for (guint i = 0; i < profile->metrics->len; i++) {
        const Metric *metric = profile_metric(profile, i);
        if (metric->threshold == 0 || !metric_means(metric, MEANING_COUNTER))
            continue;

        /* A polled event passes many thresholds between two interruptions of the program. */
        guint64 interruptions = metric->lost;
        for (guint j = 0; j < profile->processes->len; j++)
            interruptions += process_count_samples(profile_process(profile, j), metric);
        check_metric(profile, metric, query_sum_metric(whole, metric).hits + metric->lost,
                     interruptions, cpu_seconds);
    }
}
