/* What one thread has recorded of one metric. Its columns are as narrow as their contents allow,
 * since there can be a hundred million samples. */
#pragma once

#include "model/code.h"
#include "model/columns/number_column.h"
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
    NARROW_STACK_BITS = 20,
    NARROW_HITS_BITS = 10,

    NO_PERIOD = 0, /* Each sample brings its own value. */
};

typedef struct {
    StackId stack;
    guint32 hits : SAMPLE_HITS_BITS;
    guint32 label : SAMPLE_LABEL_BITS;
} SampleEntry;

typedef struct {
    guint32 stack : NARROW_STACK_BITS;
    guint32 hits : NARROW_HITS_BITS;
    guint32 label : SAMPLE_LABEL_BITS;
} NarrowEntry;

/* A run of entries, and the time that they share. */
typedef struct {
    guint first;
    guint count;
    double from;
    double length;
} Stretch;

typedef struct {
    guint length;
    guint capacity;

    void *entries; /* NarrowEntries until one does not fit, and then SampleEntries. */
    gboolean is_wide;
    double *times;     /* NULL if it is summed. */
    GArray *stretches; /* NULL unless it is. */
    NumberColumn high_label_bits;

    /* Without a period. */
    NumberColumn hits;
    NumberColumn values;
} SeriesColumns;

/* Either each sample has a time of its own, or the series is summed: then equal samples within a
 * stretch of time are one entry, and a stretch's entries lie evenly over it. */
typedef struct {
    const Metric *metric;
    guint64 period; /* In the metric's steps. */
    SeriesColumns *columns;

    /* Hits that a histogram has counted, and could not place. */
    guint64 out_of_range;
    guint64 overflows;

    guint64 summed_away; /* How many more samples there were before equal ones were added up. */
} Series;

Series *series_new(const Metric *metric, guint64 period);
Series *series_new_summed(const Metric *metric, guint64 period);

/* The same samples under another metric, at no cost in memory. */
Series *series_new_sharing(const Metric *metric, const Series *source);
void series_free(Series *series);

/* Gives back the room that was kept for more samples. */
void series_trim(Series *series);

/* These three are for a series that is not summed. Samples come in the order of their times. */
void series_add(Series *series, Sample sample);
void series_replace(Series *series, guint index, Sample sample);
void series_drop_before(Series *series, double time);

/* As series_add() for each, if the series has a period and its labels fit the entries. */
void series_add_entries(Series *series, const SampleEntry *entries, const double *times,
                        guint count);

/* For a series that is summed. */
void series_add_stretch(Series *series, double from, double length, const SampleEntry *entries,
                        guint count);
double series_time_in_stretch(const Series *series, guint index);

/* The number of samples up to and at that time. */
guint series_count_until(const Series *series, double time);

/* For a series with a period. `end` is not in the range. */
guint64 series_sum_hits(const Series *series, guint first, guint end);

static inline gboolean series_is_summed(const Series *series)
{
    return series->columns->stretches != NULL;
}

static inline guint series_stretch_count(const Series *series)
{
    return series->columns->stretches->len;
}

static inline const Stretch *series_stretch(const Series *series, guint index)
{
    return &g_array_index(series->columns->stretches, Stretch, index);
}

static inline guint series_length(const Series *series)
{
    return series->columns->length;
}

/* How often the thread was looked at. One late look can stand for several periods. */
static inline guint64 series_sample_count(const Series *series)
{
    return series_length(series) + series->summed_away;
}

/* Its hits are 0 in a series without a period. */
static inline SampleEntry series_entry(const Series *series, guint index)
{
    const SeriesColumns *columns = series->columns;
    if (columns->is_wide)
        return ((const SampleEntry *)columns->entries)[index];

    NarrowEntry entry = ((const NarrowEntry *)columns->entries)[index];
    return (SampleEntry){entry.stack, entry.hits, entry.label};
}

static inline double series_time(const Series *series, guint index)
{
    return series_is_summed(series) ? series_time_in_stretch(series, index)
                                    : series->columns->times[index];
}

static inline Sample series_sample(const Series *series, guint index)
{
    const SeriesColumns *columns = series->columns;
    SampleEntry entry = series_entry(series, index);
    guint32 high_label_bits = (guint32)number_column_get(&columns->high_label_bits, index);
    Sample sample = {series_time(series, index), entry.stack, entry.hits,
                     (gint64)(entry.hits * series->period),
                     high_label_bits << SAMPLE_LABEL_BITS | entry.label};

    if (series->period == NO_PERIOD) {
        sample.hits = number_column_get(&columns->hits, index);
        sample.value = number_column_get(&columns->values, index);
    }
    return sample;
}

/* An upper bound, in bytes squared. Like the bytes, it is negative for a free. */
static inline double heap_sample_variance(Sample sample)
{
    guint bits = sample.label & HEAP_LABEL_INTERVAL_MASK;
    return bits > 0 ? (double)sample.value * (double)(G_GUINT64_CONSTANT(1) << bits) : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)
