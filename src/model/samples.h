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

/* Sixteen bytes, since there can be a hundred million. */
typedef struct {
    double time; /* Since the process started. */
    StackId stack;
    guint32 hits : SAMPLE_HITS_BITS; /* The number of periods that it stands for. */
    guint32 mode : 2;
} Sample;

typedef struct {
    EventId event;
    guint64 period; /* In the event's smallest steps. */
    GArray *samples;

    /* Hits that a histogram has counted, and could not place. */
    guint64 out_of_range;
    guint64 overflows;

    guint64 summed_away; /* How many more samples there were before equal ones were added up. */
} SampleSeries;

static inline guint series_length(const SampleSeries *series)
{
    return series->samples->len;
}

static inline Sample series_sample(const SampleSeries *series, guint index)
{
    return g_array_index(series->samples, Sample, index);
}

static inline void series_add(SampleSeries *series, Sample sample)
{
    g_array_append_val(series->samples, sample);
}
