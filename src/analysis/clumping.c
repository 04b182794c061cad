#include "analysis/clumping.h"

enum {
    /* An even spread of so many is enough for an estimate. */
    MOST_SAMPLES_OF_A_SERIES = 512,
};

typedef struct {
    double hits;
    double squares;
} Sums;

static void add_thread(Sums *sums, const Thread *thread, EventId event)
{
    for (guint i = 0; i < thread->series->len; i++) {
        const SampleSeries *series = g_ptr_array_index(thread->series, i);
        guint stride = series_length(series) / MOST_SAMPLES_OF_A_SERIES + 1;

        for (guint j = 0; series->event == event && j < series_length(series); j += stride) {
            double hits = series_sample(series, j).hits;
            sums->hits += stride * hits;
            sums->squares += stride * hits * hits;
        }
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
