#include "formats/folded_weights.h"

#include <float.h>
#include <math.h>

#define EVENT_NAME "samples"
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
static EventId find_earlier_event(const Profile *profile)
{
    for (EventId id = 0; id < profile->events->len; id++) {
        const Event *event = profile_event(profile, id);
        if (strcmp(event->name, EVENT_NAME) == 0 && event->unit == UNIT_COUNT &&
            event->steps_per_unit >= FEWEST_STEPS)
            return id;
    }
    return NO_ID;
}

static GPtrArray *list_series(const Profile *profile, EventId event)
{
    GPtrArray *all = g_ptr_array_new();

    for (guint i = 0; i < profile->processes->len; i++) {
        const GPtrArray *threads = profile_process(profile, i)->threads;
        const Thread *thread = threads->len == 1 ? threads->pdata[0] : NULL;
        for (guint j = 0; thread != NULL && j < thread->series->len; j++) {
            if (((const SampleSeries *)thread->series->pdata[j])->event == event)
                g_ptr_array_add(all, thread->series->pdata[j]);
        }
    }
    return all;
}

static double count_steps(const GPtrArray *all_series)
{
    double steps = 0;

    for (guint i = 0; i < all_series->len; i++) {
        const SampleSeries *series = all_series->pdata[i];
        for (guint j = 0; j < series_length(series); j++)
            steps += (double)series->period * series_entries(series)[j].hits;
    }
    return steps;
}

EventId folded_weights_make_event(const FoldedWeights *weights, Profile *profile)
{
    EventId id = find_earlier_event(profile);
    if (id == NO_ID)
        id = profile_add_event(profile, EVENT_NAME, UNIT_COUNT, FEWEST_STEPS);

    Event *event = profile_event(profile, id);
    double steps = fmax(event->steps_per_unit, pow(10, weights->decimals));
    if (steps == FEWEST_STEPS)
        return id;

    g_autoptr(GPtrArray) earlier = list_series(profile, id);
    double total = weights->total + count_steps(earlier) / event->steps_per_unit;
    while (steps > FEWEST_STEPS && total * steps > LARGEST_EXACT_TOTAL)
        steps /= 10;

    for (guint i = 0; i < earlier->len && steps != event->steps_per_unit; i++) {
        SampleSeries *series = earlier->pdata[i];
        series->period = MAX(llround((double)series->period * (steps / event->steps_per_unit)), 1);
    }
    event->steps_per_unit = steps;
    return id;
}

guint64 folded_weights_in_steps(double weight, const Event *event)
{
    if (weight * event->steps_per_unit >= 0x1p63)
        return G_MAXUINT64;

    /* In two parts, since a large whole weight would lose digits in the product. */
    return (guint64)weight * (guint64)event->steps_per_unit +
           (guint64)llround(fmod(weight, 1) * event->steps_per_unit);
}
