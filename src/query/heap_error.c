#include "query/heap_error.h"

#include "query/cost_walk.h"

#include <math.h>

#define DEVIATIONS_FOR_95_PERCENT 1.96

/* Of what is not exact. */
typedef struct {
    double bytes;
    double variance;
} SampledPart;

double heap_error_of_variance(double variance)
{
    return DEVIATIONS_FOR_95_PERCENT * sqrt(fmax(variance, 0));
}

static void add_series(SampledPart *part, const Query *query, const Series *series, TimeRange range)
{
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        double variance = heap_sample_variance(sample);
        if (variance != 0 && time_range_holds(range, sample.time) &&
            query->shown_stacks[sample.stack] != NO_ID) {
            part->bytes += (double)sample.value;
            part->variance += variance;
        }
    }
}

static SampledPart *sum_sampled(const Query *query)
{
    SampledPart *part = g_new0(SampledPart, 1);

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        TimeRange range = cost_walk_range(query, process);
        for (SeriesWalk walk = {process, query->metric}; series_walk_next(&walk);) {
            if (filter_keeps_thread(query->filter, walk.thread))
                add_series(part, query, walk.series, range);
        }
    }
    return part;
}

static const SampledPart *query_sampled_part(const Query *query);
QUERY_DEFINE_CACHED(const SampledPart *, query_sampled_part, sum_sampled, g_free)

double heap_variance_of(const Query *query, Cost part)
{
    const SampledPart *sampled = query_sampled_part(query);
    if (sampled->bytes <= 0)
        return 0;
    return sampled->variance * fmin((double)part.weight / sampled->bytes, 1);
}
