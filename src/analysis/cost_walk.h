/* Goes through what one process has recorded. It is all inline, so that each caller gets a tight
 * loop around its own visitor: a large run has a hundred million samples. */
#pragma once

#include "analysis/costs.h"

#define COST_WALK_INLINE static inline __attribute__((always_inline))

typedef void (*CostVisitor)(StackId recorded, Cost cost, gpointer data);

static inline gboolean cost_walk_is_between(double time, double from, double to)
{
    return time >= from && time < to;
}

COST_WALK_INLINE void cost_walk_samples(const Process *process, const SampleSeries *series,
                                        const Filter *filter, CostVisitor visit, gpointer data)
{
    const SampleEntry *entries = series_entries(series);
    guint count = series_length(series);
    guint64 period = series->period;
    gboolean keeps_all = !filter_limits_time(filter);
    double from = filter->from - process->start;
    double to = filter->to - process->start;

    for (guint i = 0; i < count; i++) {
        SampleEntry entry = entries[i];
        if (keeps_all || cost_walk_is_between(series_time(series, i), from, to))
            visit(entry.stack, (Cost){entry.hits * period, entry.hits}, data);
    }
}

/* A negative correction wraps around, and so subtracts from the sum. */
COST_WALK_INLINE void cost_walk_calls(const Process *process, const Thread *thread,
                                      const Filter *filter, CostVisitor visit, gpointer data)
{
    for (guint i = 0; i < thread->calls->len; i++) {
        const FlowTally *tally = &g_array_index(thread->calls, FlowTally, i);
        if (filter_keeps_tally(filter, process, tally->time))
            visit(tally->stack, (Cost){(guint64)tally->self_nanoseconds, tally->calls}, data);
    }
}

/* Visits each sample or tally that the filter's times and threads keep. */
COST_WALK_INLINE void cost_walk(const Profile *profile, const Process *process,
                                const Filter *filter, EventId event, CostVisitor visit,
                                gpointer data)
{
    for (guint i = 0; i < process->threads->len && event != NO_ID; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        if (!filter_keeps_thread(filter, thread))
            continue;

        if (profile_event(profile, event)->is_traced)
            cost_walk_calls(process, thread, filter, visit, data);
        for (guint j = 0; j < thread->series->len; j++) {
            const SampleSeries *series = g_ptr_array_index(thread->series, j);
            if (series->event == event)
                cost_walk_samples(process, series, filter, visit, data);
        }
    }
}
