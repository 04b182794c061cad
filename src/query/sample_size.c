#include "query/sample_size.h"

#include <math.h>

enum {
    /* An even spread of so many is enough for an estimate. */
    MOST_SAMPLES_OF_A_SERIES = 512,
};

typedef struct {
    double hits;
    double squares;
} Sums;

static void add_series(Sums *sums, const Series *series)
{
    guint stride = series_length(series) / MOST_SAMPLES_OF_A_SERIES + 1;
    Sums own = {0};

    for (guint i = 0; i < series_length(series); i += stride) {
        double hits = fabs((double)series_sample(series, i).hits);
        own.hits += stride * hits;
        own.squares += stride * hits * hits;
    }

    /* An entry of a summed series is many samples, of which only the mean weight is known. */
    if (series->summed_away > 0)
        own.squares = own.hits * fmax(own.hits / (double)series_sample_count(series), 1);
    sums->hits += own.hits;
    sums->squares += own.squares;
}

double variance_inflation_of(const Query *query)
{
    Sums sums = {0};

    /* Other programs' files give the sum of many independent samples as one. */
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        for (SeriesWalk walk = {process, query->metric};
             process->has_capture && series_walk_next(&walk);)
            add_series(&sums, walk.series);
    }
    return sums.hits > 0 ? sums.squares / sums.hits : 1;
}
