/* Something that is measured over stacks. Code asks a metric what it means, never which one it is.
 */
#pragma once

#include "model/units.h"

typedef enum {
    MEANING_CPU,       /* CPU time, by VProf's timer. */
    MEANING_COUNTER,   /* An event of the processor or the kernel, or another profiler's weights. */
    MEANING_WALL,      /* Elapsed time. */
    MEANING_BLOCKED,   /* The part of that in which a thread could not run. */
    MEANING_ALLOCATED, /* Bytes that were asked for. */
    MEANING_LIVE,      /* Bytes that are held. */
    MEANING_CALLS, /* Elapsed time in traced routines. Counts are calls, and there are no lines. */
    MEANING_COUNT,
} MetricMeaning;

/* A level is the sum of all values up to one moment, also of those before the time in view. */
typedef enum {
    AGGREGATE_SUM,
    AGGREGATE_FINAL_LEVEL, /* At the end of the time in view. */
    AGGREGATE_PEAK_LEVEL,  /* At each process's highest, within the time in view. */
    AGGREGATE_COUNT,
} MetricAggregate;

typedef enum {
    ORIGIN_SAMPLED,
    ORIGIN_EXACT,
    ORIGIN_ESTIMATED, /* In part exact, and in part from samples of unequal weights. */
    ORIGIN_COUNT,
} MetricOrigin;

typedef struct {
    const char *name; /* For --event and scripts. */
    Unit unit;
    double steps_per_unit; /* Values are whole steps: 1e9 for nanoseconds. */
    MetricMeaning meaning;
    MetricAggregate aggregate;
    MetricOrigin origin;

    guint64 lost;      /* Samples that the collector had to drop. */
    guint64 threshold; /* The steps between two samples, where a user can choose them; or 0. */
} Metric;

extern const Metric cpu_time_metric;
extern const Metric traced_calls_metric;

/* The samples of the first are the whole history of the live bytes. Those of the second end when
 * the program begins to exit. Their hits are blocks. */
extern const Metric heap_peak_metric;
extern const Metric heap_leaked_metric;
extern const Metric heap_allocated_metric;

/* A sampled event, as a file names it. One that is a time is in nanoseconds. */
Metric metric_of_event(const char *name, gboolean is_time);

/* As "CPU time", or the name of a counter. */
const char *metric_title(const Metric *metric);

/* A run without samples has no metric, so these all take NULL. */

static inline gboolean metric_means(const Metric *metric, MetricMeaning meaning)
{
    return metric != NULL && metric->meaning == meaning;
}

/* If so, its figures have a sampling error. */
static inline gboolean metric_is_sampled(const Metric *metric)
{
    return metric != NULL && metric->origin == ORIGIN_SAMPLED;
}

static inline gboolean metric_counts_calls(const Metric *metric)
{
    return metric_means(metric, MEANING_CALLS);
}

/* If so, its labels are HeapLabels. */
static inline gboolean metric_is_of_heap(const Metric *metric)
{
    return metric != NULL && metric->origin == ORIGIN_ESTIMATED &&
           (metric->meaning == MEANING_LIVE || metric->meaning == MEANING_ALLOCATED);
}

/* Its frames are the instructions that ran, and its samples have moments of their own. */
static inline gboolean metric_has_lines(const Metric *metric)
{
    return metric != NULL && !metric_counts_calls(metric);
}

/* It grows only while a thread runs. */
static inline gboolean metric_is_of_processor(const Metric *metric)
{
    return metric_means(metric, MEANING_CPU) || metric_means(metric, MEANING_COUNTER);
}

/* CPU time, by our timer or by one of the kernel's clocks. */
static inline gboolean metric_is_processor_time(const Metric *metric)
{
    return metric_is_of_processor(metric) && metric->unit == UNIT_SECONDS;
}
