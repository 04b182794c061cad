#include "model/sample_merge.h"

#include "model/time_merge.h"

#include <math.h>

typedef struct {
    const Series *series;
    guint next;
} Source;

struct SampleMerge {
    GArray *sources;
    TimeMerge *order;
};

SampleMerge *sample_merge_new(void)
{
    SampleMerge merge = {g_array_new(FALSE, FALSE, sizeof(Source)), time_merge_new()};
    return g_memdup2(&merge, sizeof merge);
}

void sample_merge_free(SampleMerge *merge)
{
    g_array_unref(merge->sources);
    g_array_unref(merge->order);
    g_free(merge);
}

static double next_time(const Source *source)
{
    return source->next < series_length(source->series) ? series_time(source->series, source->next)
                                                        : INFINITY;
}

void sample_merge_add(SampleMerge *merge, const Series *series)
{
    Source source = {series};
    time_merge_add(merge->order, merge->sources->len, next_time(&source));
    g_array_append_val(merge->sources, source);
}

gboolean sample_merge_next(SampleMerge *merge, Sample *sample)
{
    /* A heap is mostly one thread's. */
    if (merge->sources->len == 1) {
        Source *only = &g_array_index(merge->sources, Source, 0);
        if (only->next == series_length(only->series))
            return FALSE;
        *sample = series_sample(only->series, only->next++);
        return TRUE;
    }

    TimeMergeHead head;
    if (!time_merge_peek(merge->order, &head))
        return FALSE;

    Source *source = &g_array_index(merge->sources, Source, head.source);
    *sample = series_sample(source->series, source->next++);
    time_merge_advance(merge->order, next_time(source));
    return TRUE;
}
