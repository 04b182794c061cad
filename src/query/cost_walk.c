#include "query/cost_walk.h"

#include "model/sample_merge.h"

#include <math.h>

/* The first moment of the range at which the level, over all threads, is at its highest. */
static double find_peak(const Process *process, const Metric *metric, TimeRange range)
{
    g_autoptr(SampleMerge) merge = sample_merge_new();
    for (SeriesWalk walk = {process, metric}; series_walk_next(&walk);)
        sample_merge_add(merge, walk.series);

    double level = 0;
    double since = range.from;
    double highest = -INFINITY;
    double peak = range.from;

    /* A level counts once it has lasted, since samples of one moment have no order. */
    for (Sample sample; sample_merge_next(merge, &sample) && sample.time < range.to;) {
        if (sample.time > since && level > highest) {
            highest = level;
            peak = since;
        }
        level += (double)sample.value;
        since = fmax(since, sample.time);
    }
    return level > highest ? since : peak;
}

TimeRange cost_walk_range(const Query *query, const Process *process)
{
    const Metric *metric = query->metric;
    TimeRange range = {query->filter->from - process->start, query->filter->to - process->start};
    TimeRange with_end = {range.from, nextafter(range.to, INFINITY)};

    switch (metric->aggregate) {
    case AGGREGATE_FINAL_LEVEL:
        return (TimeRange){-INFINITY, with_end.to};
    case AGGREGATE_PEAK_LEVEL:
        return (TimeRange){-INFINITY, nextafter(find_peak(process, metric, with_end), INFINITY)};
    default:
        /* A total of calls holds what came before its time. */
        return metric_counts_calls(metric) ? with_end : range;
    }
}
