/* The samples of one thread, for one event at one period. */
#pragma once

#include "model/code.h"

typedef guint32 EventId;

typedef enum {
    SAMPLE_IN_USER_CODE,
    SAMPLE_IN_SYSTEM_CALL,
    SAMPLE_IN_PAGE_FAULT,
} SampleMode;

enum {
    SAMPLE_HITS_BITS = 30,
};

typedef struct {
    double time; /* Since the process started. */
    StackId stack;
    guint32 hits : SAMPLE_HITS_BITS; /* The number of periods that it stands for. */
    guint32 mode : 2;
} Sample;

/* A sample without its time, in eight bytes, since there can be a hundred million. */
typedef struct {
    StackId stack;
    guint32 hits : SAMPLE_HITS_BITS;
    guint32 mode : 2;
} SampleEntry;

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
    EventId event;
    guint64 period; /* In the event's smallest steps. */
    GArray *entries;
    GArray *times;     /* NULL if it is summed. */
    GArray *stretches; /* NULL unless it is. */

    /* Hits that a histogram has counted, and could not place. */
    guint64 out_of_range;
    guint64 overflows;

    guint64 summed_away; /* How many more samples there were before equal ones were added up. */
} SampleSeries;

SampleSeries *series_new(EventId event, guint64 period);
SampleSeries *series_new_summed(EventId event, guint64 period);
void series_free(SampleSeries *series);

/* These two are for a series that is not summed. */
void series_add(SampleSeries *series, Sample sample);
void series_drop_before(SampleSeries *series, double time);

/* For one that is. Returns the new entries, to be filled in. */
SampleEntry *series_add_stretch(SampleSeries *series, double from, double length, guint count);
void series_drop_last_stretch(SampleSeries *series);
double series_time_in_stretch(const SampleSeries *series, guint index);

static inline gboolean series_is_summed(const SampleSeries *series)
{
    return series->stretches != NULL;
}

static inline guint series_length(const SampleSeries *series)
{
    return series->entries->len;
}

static inline const SampleEntry *series_entries(const SampleSeries *series)
{
    return (const SampleEntry *)series->entries->data;
}

static inline double series_time(const SampleSeries *series, guint index)
{
    return series_is_summed(series) ? series_time_in_stretch(series, index)
                                    : g_array_index(series->times, double, index);
}

static inline Sample series_sample(const SampleSeries *series, guint index)
{
    SampleEntry entry = series_entries(series)[index];
    return (Sample){series_time(series, index), entry.stack, entry.hits, entry.mode};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleSeries, series_free)
