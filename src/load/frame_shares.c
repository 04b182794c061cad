#include "load/frame_shares.h"

#include <math.h>

enum {
    MOST_SAMPLES_READ = 1 << 20,
};

static GPtrArray *list_series(const Profile *profile, const Metric *metric, guint64 *length)
{
    GPtrArray *series = g_ptr_array_new();

    for (guint i = 0; i < profile->processes->len; i++) {
        for (SeriesWalk walk = {profile_process(profile, i), metric}; series_walk_next(&walk);) {
            g_ptr_array_add(series, walk.series);
            *length += series_length(walk.series);
        }
    }
    return series;
}

/* Returns their sum. */
static double count_hits(const Profile *profile, const Metric *metric, double *by_stack)
{
    guint64 length = 0;
    g_autoptr(GPtrArray) all = list_series(profile, metric, &length);
    guint64 gap = length / MOST_SAMPLES_READ + 1;
    guint64 next = 0;
    double total = 0;

    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        for (; next < series_length(series); next += gap) {
            Sample sample = series_sample(series, next);
            by_stack[sample.stack] += fmax((double)sample.hits, 0);
            total += fmax((double)sample.hits, 0);
        }
        next -= series_length(series);
    }
    return total;
}

static void add_metric(const Profile *profile, const Metric *metric, double *shares)
{
    const Code *code = profile->code;
    g_autofree double *by_stack = g_new0(double, code->stacks->len);
    g_autofree double *by_frame = g_new0(double, code->frames->len);
    double total = count_hits(profile, metric, by_stack);

    for (StackId id = code->stacks->len; id-- > 0;) {
        const Stack *stack = code_stack(code, id);
        by_frame[stack->frame] += by_stack[id];
        if (stack->parent != NO_ID)
            by_stack[stack->parent] += by_stack[id];
    }
    for (FrameId id = 0; id < code->frames->len && total > 0; id++)
        shares[id] = fmax(shares[id], by_frame[id] / total);
}

double *frame_shares_of(const Profile *profile)
{
    double *shares = g_new0(double, profile->code->frames->len);

    for (guint i = 0; i < profile->metrics->len; i++) {
        if (metric_is_of_processor(profile_metric(profile, i)))
            add_metric(profile, profile_metric(profile, i), shares);
    }
    return shares;
}
