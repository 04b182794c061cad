#include "features/memory/first_touch.h"

#include "query/own_code.h"

enum {
    FEWEST_TELLING_HITS = 2,
};

static void count_series(SiteTally *tally, const Code *code, const Series *series,
                         const Growth *growth)
{
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        if (sample.label == SAMPLE_IN_PAGE_FAULT && sample.time >= growth->from &&
            sample.time <= growth->to)
            site_tally_add(tally, own_code_innermost_site(code, sample.stack), 1);
    }
}

const Site *first_touch_find(const Profile *profile, const Process *process, const Growth *growth)
{
    g_auto(SiteTally) tally = {0};

    for (SeriesWalk walk = {process}; series_walk_next(&walk);) {
        if (metric_is_of_processor(walk.series->metric))
            count_series(&tally, profile->code, walk.series, growth);
    }
    return tally.leader_votes >= FEWEST_TELLING_HITS ? tally.leader : NULL;
}
