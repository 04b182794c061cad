#include "analysis/clumping.h"

#include <math.h>

enum {
    /* An even spread of so many is enough for an estimate. */
    MOST_SAMPLES_OF_A_SERIES = 512,
};

typedef struct {
    double hits;
    double squares;
} Sums;

static void add_series(Sums *sums, const SampleSeries *series)
{
    guint stride = series_length(series) / MOST_SAMPLES_OF_A_SERIES + 1;
    Sums own = {0};

    for (guint i = 0; i < series_length(series); i += stride) {
        double hits = series_entries(series)[i].hits;
        own.hits += stride * hits;
        own.squares += stride * hits * hits;
    }

    /* An entry of a summed series is many samples, of which only the mean weight is known. */
    if (series->summed_away > 0)
        own.squares =
            own.hits * fmax(own.hits / (double)(series_length(series) + series->summed_away), 1);
    sums->hits += own.hits;
    sums->squares += own.squares;
}

static void add_thread(Sums *sums, const Thread *thread, EventId event)
{
    for (guint i = 0; i < thread->series->len; i++) {
        const SampleSeries *series = g_ptr_array_index(thread->series, i);
        if (series->event == event)
            add_series(sums, series);
    }
}

double clumping_of(const Analysis *analysis)
{
    Sums sums = {0};

    /* Other programs' files give the sum of many independent samples as one. */
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        for (guint j = 0; process->has_capture && j < process->threads->len; j++)
            add_thread(&sums, g_ptr_array_index(process->threads, j), analysis->event);
    }
    return sums.hits > 0 ? sums.squares / sums.hits : 1;
}
