#include "import/folded/folded_weights.h"

#include <float.h>
#include <math.h>

#define METRIC_NAME "samples"
#define FEWEST_STEPS 1e3

/* A double holds a total of this many steps exactly. */
#define LARGEST_EXACT_TOTAL 1e15

enum {
    MOST_DECIMALS = 18, /* Those of the smallest weight. */
};

static gboolean has_more_decimals(double weight, guint decimals)
{
    double steps = weight * pow(10, decimals);
    return fabs(steps - round(steps)) > 4 * DBL_EPSILON * steps;
}

void folded_weights_note(FoldedWeights *weights, double weight)
{
    weights->total += weight;
    while (weights->decimals < MOST_DECIMALS && has_more_decimals(weight, weights->decimals))
        weights->decimals++;
}

/* perf's samples of an unnamed event have the same name, and are whole. */
static Metric *find_or_add_metric(Profile *profile)
{
    for (guint i = 0; i < profile->metrics->len; i++) {
        Metric *metric = profile->metrics->pdata[i];
        if (strcmp(metric->name, METRIC_NAME) == 0 && metric->unit == UNIT_COUNT &&
            metric->steps_per_unit >= FEWEST_STEPS)
            return metric;
    }
    return profile_add_metric(profile,
                              (Metric){METRIC_NAME, UNIT_COUNT, FEWEST_STEPS, MEANING_COUNTER});
}

static GPtrArray *list_series(const Profile *profile, const Metric *metric)
{
    GPtrArray *all = g_ptr_array_new();

    for (guint i = 0; i < profile->processes->len; i++) {
        const GPtrArray *threads = profile_process(profile, i)->threads;
        const Thread *thread = threads->len == 1 ? threads->pdata[0] : NULL;
        for (guint j = 0; thread != NULL && j < thread->series->len; j++) {
            if (((const Series *)thread->series->pdata[j])->metric == metric)
                g_ptr_array_add(all, thread->series->pdata[j]);
        }
    }
    return all;
}

static double count_steps(const GPtrArray *all_series)
{
    double steps = 0;

    for (guint i = 0; i < all_series->len; i++) {
        const Series *series = all_series->pdata[i];
        for (guint j = 0; j < series_length(series); j++)
            steps += (double)series->period * series_entry(series, j).hits;
    }
    return steps;
}

Metric *folded_weights_make_metric(const FoldedWeights *weights, Profile *profile)
{
    Metric *metric = find_or_add_metric(profile);
    double steps = fmax(metric->steps_per_unit, pow(10, weights->decimals));
    if (steps == FEWEST_STEPS)
        return metric;

    g_autoptr(GPtrArray) earlier = list_series(profile, metric);
    double total = weights->total + count_steps(earlier) / metric->steps_per_unit;
    while (steps > FEWEST_STEPS && total * steps > LARGEST_EXACT_TOTAL)
        steps /= 10;

    for (guint i = 0; i < earlier->len && steps != metric->steps_per_unit; i++) {
        Series *series = earlier->pdata[i];
        series->period = MAX(llround((double)series->period * (steps / metric->steps_per_unit)), 1);
    }
    metric->steps_per_unit = steps;
    return metric;
}

guint64 folded_weights_in_steps(double weight, const Metric *metric)
{
    if (weight * metric->steps_per_unit >= 0x1p63)
        return G_MAXUINT64;

    /* In two parts, since a large whole weight would lose digits in the product. */
    return (guint64)weight * (guint64)metric->steps_per_unit +
           (guint64)llround(fmod(weight, 1) * metric->steps_per_unit);
}
