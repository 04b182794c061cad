/* Goes through what one process has recorded. It is inline, so that each caller gets a tight loop
 * around its own visitor: a large run has a hundred million samples. */
#pragma once

#include "query/cost.h"
#include "query/query.h"

#define COST_WALK_INLINE static inline __attribute__((always_inline))

typedef void (*CostVisitor)(StackId recorded, Cost cost, gpointer data);

/* Since the process started. `to` is not in it. */
typedef struct {
    double from;
    double to;
} TimeRange;

/* The times whose samples count, as the filter and the metric's aggregate have it. */
TimeRange cost_walk_range(const Query *query, const Process *process);

static inline gboolean time_range_holds(TimeRange range, double time)
{
    return time >= range.from && time < range.to;
}

static inline gboolean time_range_is_all(TimeRange range)
{
    return range.from <= 0 && range.to > G_MAXDOUBLE;
}

COST_WALK_INLINE void cost_walk_periods(const Series *series, TimeRange range, CostVisitor visit,
                                        gpointer data)
{
    guint count = series_length(series);
    guint64 period = series->period;
    gboolean keeps_all = time_range_is_all(range);

    for (guint i = 0; i < count; i++) {
        SampleEntry entry = series_entry(series, i);
        if (keeps_all || time_range_holds(range, series_time(series, i)))
            visit(entry.stack, (Cost){entry.hits * period, entry.hits}, data);
    }
}

COST_WALK_INLINE void cost_walk_values(const Series *series, TimeRange range, CostVisitor visit,
                                       gpointer data)
{
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        if (time_range_holds(range, sample.time))
            visit(sample.stack, (Cost){(guint64)sample.value, (guint64)sample.hits}, data);
    }
}

/* Visits each sample of the query's metric that its times and threads keep. */
COST_WALK_INLINE void cost_walk(const Query *query, const Process *process, CostVisitor visit,
                                gpointer data)
{
    if (query->metric == NULL)
        return;

    TimeRange range = cost_walk_range(query, process);
    for (SeriesWalk walk = {process, query->metric}; series_walk_next(&walk);) {
        if (!filter_keeps_thread(query->filter, walk.thread))
            continue;

        if (walk.series->period != NO_PERIOD)
            cost_walk_periods(walk.series, range, visit, data);
        else
            cost_walk_values(walk.series, range, visit, data);
    }
}
