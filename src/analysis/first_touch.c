#include "analysis/first_touch.h"

#include "analysis/own_code.h"

enum {
    FEWEST_TELLING_HITS = 2,
};

static void count_series(SiteTally *tally, const Code *code, const SampleSeries *series,
                         const Growth *growth)
{
    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        if (sample.mode == SAMPLE_IN_PAGE_FAULT && sample.time >= growth->from &&
            sample.time <= growth->to)
            site_tally_add(tally, own_code_innermost_site(code, sample.stack), 1);
    }
}

const Site *first_touch_find(const Profile *profile, const Process *process, const Growth *growth)
{
    g_auto(SiteTally) tally = {0};

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        for (guint j = 0; j < thread->series->len; j++)
            count_series(&tally, profile->code, g_ptr_array_index(thread->series, j), growth);
    }
    return tally.leader_votes >= FEWEST_TELLING_HITS ? tally.leader : NULL;
}
