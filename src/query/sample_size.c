#include "query/sample_size.h"

#include <math.h>

enum {
    /* An even spread of so many is enough for an estimate. */
    MOST_SAMPLES_OF_A_SERIES = 512,
    PARTS_OF_RUN = 4,
};

typedef struct {
    double hits;
    double squares;
} Sums;

/* Times are in seconds since the process started. */
static void add_series(Sums *sums, const Series *series, double from, double to)
{
    guint stride = series_length(series) / MOST_SAMPLES_OF_A_SERIES + 1;
    Sums own = {0};
    double all_hits = 0;

    for (guint i = 0; i < series_length(series); i += stride) {
        Sample sample = series_sample(series, i);
        double hits = sample.time >= from && sample.time <= to ? fabs((double)sample.hits) : 0;
        all_hits += stride * fabs((double)sample.hits);
        own.hits += stride * hits;
        own.squares += stride * hits * hits;
    }

    /* An entry of a summed series is many samples, of which only the mean weight is known. */
    if (series->summed_away > 0)
        own.squares = own.hits * fmax(all_hits / (double)series_sample_count(series), 1);
    sums->hits += own.hits;
    sums->squares += own.squares;
}

static double inflation_between(const Query *query, double from, double to)
{
    Sums sums = {0};

    /* Other programs' files give the sum of many independent samples as one. */
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        for (SeriesWalk walk = {process, query->metric};
             process->has_capture && series_walk_next(&walk);)
            add_series(&sums, walk.series, from - process->start, to - process->start);
    }
    return sums.hits > 0 ? sums.squares / sums.hits : 1;
}

double variance_inflation_of(const Query *query)
{
    return inflation_between(query, query->filter->from, query->filter->to);
}

double variance_inflation_at_most(const Query *query)
{
    double end = fmin(query->filter->to, query->profile->duration);
    double start = fmax(query->filter->from, 0);
    return fmax(variance_inflation_of(query),
                inflation_between(query, end - (end - start) / PARTS_OF_RUN, end));
}
