/* What one thread has recorded of one metric. The columns that it does not need are left out, since
 * there can be a hundred million samples. */
#pragma once

#include "model/code.h"
#include "model/metric.h"

/* The labels of a metric of the processor. */
typedef enum {
    SAMPLE_IN_USER_CODE,
    SAMPLE_IN_SYSTEM_CALL,
    SAMPLE_IN_PAGE_FAULT,
} SampleMode;

/* The labels of a metric that counts calls. */
typedef enum {
    CALLS_ARE_ESTIMATED = 1 << 0, /* Their time is; their number is always exact. */
    CALLS_ARE_INLINED = 1 << 1,
} CallFlags;

/* The labels of the heap's metrics. */
typedef enum {
    /* 0 for exact bytes. Otherwise they come from samples that each stood for two to this power. */
    HEAP_LABEL_INTERVAL_MASK = 63,
    HEAP_LABEL_MAPPING = 1 << 6,
    HEAP_LABEL_SHARED = 1 << 7,

    /* Bytes of large blocks that were found not to be in memory. They move to this label and back,
     * which leaves the level as it is. */
    HEAP_LABEL_UNTOUCHED = 1 << 8,
} HeapLabel;

/* A negative count or value takes back part of what the same stack had before: it is a free, or
 * the correction of an estimate. */
typedef struct {
    double time; /* Since the process started. */
    StackId stack;
    gint64 hits;  /* The periods, calls or allocations that it stands for. */
    gint64 value; /* In the metric's steps. A series with a period works it out. */
    guint32 label;
} Sample;

enum {
    SAMPLE_HITS_BITS = 30, /* In a series with a period. */
    SAMPLE_LABEL_BITS = 2, /* A series with wider labels has a column for them. */

    NO_PERIOD = 0, /* Each sample brings its own value. */
};

typedef struct {
    StackId stack;
    guint32 hits : SAMPLE_HITS_BITS;
    guint32 label : SAMPLE_LABEL_BITS;
} SampleEntry;

typedef struct {
    gint64 hits;
    gint64 value;
} SampleAmount;

/* A run of entries, and the time that they share. */
typedef struct {
    guint first;
    guint count;
    double from;
    double length;
} Stretch;

/* Either each sample has a time of its own, or the series is summed: then equal samples within a
 * stretch of time are one entry, and a stretch's entries lie evenly over it. */
typedef struct {
    const Metric *metric;
    guint64 period; /* In the metric's steps. */

    GArray *entries;
    GArray *times;     /* NULL if it is summed. */
    GArray *stretches; /* NULL unless it is. */
    GArray *amounts;   /* NULL if it has a period. */
    GArray *labels;    /* NULL while they fit the entries. */

    /* Hits that a histogram has counted, and could not place. */
    guint64 out_of_range;
    guint64 overflows;

    guint64 summed_away; /* How many more samples there were before equal ones were added up. */
} Series;

Series *series_new(const Metric *metric, guint64 period);
Series *series_new_summed(const Metric *metric, guint64 period);
void series_free(Series *series);

/* These two are for a series that is not summed. Samples come in the order of their times. */
void series_add(Series *series, Sample sample);
void series_drop_before(Series *series, double time);

/* As series_add() for each, if the series has a period and no column of labels. */
void series_add_entries(Series *series, const SampleEntry *entries, const double *times,
                        guint count);

/* For a series that is summed. Returns the new entries, to be filled in. */
SampleEntry *series_add_stretch(Series *series, double from, double length, guint count);
void series_drop_last_stretch(Series *series);

double series_time_in_stretch(const Series *series, guint index);

static inline gboolean series_is_summed(const Series *series)
{
    return series->stretches != NULL;
}

static inline guint series_length(const Series *series)
{
    return series->entries->len;
}

/* How often the thread was looked at. One late look can stand for several periods. */
static inline guint64 series_sample_count(const Series *series)
{
    return series_length(series) + series->summed_away;
}

static inline const SampleEntry *series_entries(const Series *series)
{
    return (const SampleEntry *)series->entries->data;
}

static inline double series_time(const Series *series, guint index)
{
    return series_is_summed(series) ? series_time_in_stretch(series, index)
                                    : g_array_index(series->times, double, index);
}

static inline Sample series_sample(const Series *series, guint index)
{
    SampleEntry entry = series_entries(series)[index];
    SampleAmount amount = series->amounts != NULL
                              ? g_array_index(series->amounts, SampleAmount, index)
                              : (SampleAmount){entry.hits, (gint64)(entry.hits * series->period)};
    guint32 label =
        series->labels != NULL ? g_array_index(series->labels, guint32, index) : entry.label;

    return (Sample){series_time(series, index), entry.stack, amount.hits, amount.value, label};
}

/* An upper bound, in bytes squared. Like the bytes, it is negative for a free. */
static inline double heap_sample_variance(Sample sample)
{
    guint bits = sample.label & HEAP_LABEL_INTERVAL_MASK;
    return bits > 0 ? (double)sample.value * (double)(G_GUINT64_CONSTANT(1) << bits) : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)
