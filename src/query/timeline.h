/* What each process and thread was doing over the whole run, in equal spans of time. */
#pragma once

#include "query/activity.h"
#include "query/query.h"

typedef enum {
    TIMELINE_ROW_ALL, /* Only in a run of many processes. */
    TIMELINE_ROW_PROCESS,
    TIMELINE_ROW_THREAD, /* After its process, if that has several. */
    TIMELINE_ROW_KIND_COUNT,
} TimelineRowKind;

/* The layers of a span are the Activities, and then this one. */
enum {
    TIMELINE_ELSEWHERE = ACTIVITY_COUNT, /* Outside the routine that the filter keeps within. */
    TIMELINE_LAYER_COUNT,
};

/* In the metric's unit per second: for CPU time, the number of busy CPUs. */
typedef struct {
    float rates[TIMELINE_LAYER_COUNT];
} TimelineSpan;

typedef struct {
    TimelineRowKind kind;
    const Process *process;
    const Thread *thread;
    TimelineSpan *spans;
} TimelineRow;

typedef struct {
    const Query *query;
    const Metric
        *metric; /* The chosen one if that has rates, or else the first that has; or NULL. */
    Activity *activities; /* By recorded stack, while the rows are filled. */
    Unit unit;
    double from;
    double to;
    guint span_count;
    GArray *rows;
    double peak_rates[TIMELINE_ROW_KIND_COUNT];
    gboolean has_layer[TIMELINE_LAYER_COUNT];
} Timeline;

/* Of the query's filter only the metric and the routine count, since the timeline is where the
 * rest is chosen. A process without samples is drawn from its message trace, or else from its
 * readings of CPU time. */
Timeline *timeline_new(const Query *query);
void timeline_free(Timeline *timeline);

/* The mean over the spans that the times touch. */
TimelineSpan timeline_mean(const Timeline *timeline, const TimelineRow *row, double from,
                           double to);

char *timeline_row_label(const TimelineRow *row);
gboolean timeline_row_is_kept(const TimelineRow *row, const Filter *filter);

static inline const TimelineRow *timeline_row(const Timeline *timeline, guint index)
{
    return &g_array_index(timeline->rows, TimelineRow, index);
}

static inline double timeline_span_seconds(const Timeline *timeline)
{
    return (timeline->to - timeline->from) / timeline->span_count;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)
