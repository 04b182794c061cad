#include "model/process.h"

#include <math.h>

static void thread_free(gpointer data)
{
    Thread *thread = data;
    g_ptr_array_unref(thread->series);

    g_free(thread);
}

Process *process_new(const ProcessKey *key)
{
    Process *process = g_new0(Process, 1);
    process->key = *key;
    process->rank = NO_RANK;
    process->exit_status = UNKNOWN_EXIT_STATUS;
    process->executable = "";
    process->command = "";
    process->threads = g_ptr_array_new_with_free_func(thread_free);
    process->thread_ids = id_map_new();
    process->readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    process->blocks = g_array_new(FALSE, FALSE, sizeof(BlockTally));
    process->regions = g_array_new(FALSE, FALSE, sizeof(RegionTally));
    process->members = g_array_new(FALSE, FALSE, sizeof(MemberTally));
    process->triggers = g_array_new(FALSE, FALSE, sizeof(TriggerTally));
    process->counts = g_array_new(FALSE, FALSE, sizeof(CountTally));
    return process;
}

void process_free(Process *process)
{
    g_ptr_array_unref(process->threads);
    id_map_free(process->thread_ids);
    g_array_unref(process->readings);
    g_clear_pointer(&process->files, g_hash_table_unref);
    g_clear_pointer(&process->waits, g_array_unref);
    g_array_unref(process->blocks);
    g_array_unref(process->regions);
    g_array_unref(process->members);
    g_array_unref(process->triggers);
    g_array_unref(process->counts);
    g_free(process);
}

Thread *process_thread(Process *process, guint32 tid)
{
    guint32 index = id_map_get(process->thread_ids, tid);
    if (index != NO_ID)
        return g_ptr_array_index(process->threads, index);

    Thread *thread = g_new0(Thread, 1);
    thread->tid = tid;
    thread->name = "";
    thread->series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);

    id_map_set(process->thread_ids, tid, process->threads->len);
    g_ptr_array_add(process->threads, thread);
    return thread;
}

static Series *find_series(const Thread *thread, const Metric *metric, guint64 period,
                           gboolean is_summed)
{
    for (guint i = 0; i < thread->series->len; i++) {
        Series *series = g_ptr_array_index(thread->series, i);
        if (series->metric == metric && series->period == period &&
            series_is_summed(series) == is_summed)
            return series;
    }
    return NULL;
}

Series *thread_series(Thread *thread, const Metric *metric, guint64 period)
{
    Series *series = find_series(thread, metric, period, FALSE);
    return series != NULL ? series : thread_add_series(thread, metric, period);
}

Series *thread_summed_series(Thread *thread, const Metric *metric, guint64 period)
{
    Series *series = find_series(thread, metric, period, TRUE);
    if (series == NULL) {
        series = series_new_summed(metric, period);
        g_ptr_array_add(thread->series, series);
    }
    return series;
}

Series *thread_add_series(Thread *thread, const Metric *metric, guint64 period)
{
    Series *series = series_new(metric, period);
    g_ptr_array_add(thread->series, series);
    return series;
}

void process_note_time(Process *process, double time)
{
    process->duration = fmax(process->duration, time);
}

void process_note_usage(Process *process, double user, double system, double peak_bytes)
{
    process->user_seconds = fmax(process->user_seconds, user);
    process->system_seconds = fmax(process->system_seconds, system);
    process->peak_resident_bytes = fmax(process->peak_resident_bytes, peak_bytes);
}

gboolean series_walk_next(SeriesWalk *walk)
{
    for (; walk->thread_index < walk->process->threads->len; walk->thread_index++) {
        walk->thread = g_ptr_array_index(walk->process->threads, walk->thread_index);

        while (walk->series_index < walk->thread->series->len) {
            walk->series = g_ptr_array_index(walk->thread->series, walk->series_index++);
            if (walk->metric == NULL || walk->series->metric == walk->metric)
                return TRUE;
        }
        walk->series_index = 0;
    }
    return FALSE;
}

gboolean process_has_calls(const Process *process)
{
    for (SeriesWalk walk = {process}; series_walk_next(&walk);) {
        if (metric_counts_calls(walk.series->metric) && series_length(walk.series) > 0)
            return TRUE;
    }
    return FALSE;
}

gboolean process_has_other_metrics_only(const Process *process, const Metric *metric)
{
    gboolean has_others = FALSE;
    for (SeriesWalk walk = {process}; series_walk_next(&walk);) {
        if (walk.series->metric == metric)
            return FALSE;
        has_others |= metric_is_of_processor(walk.series->metric);
    }
    return has_others;
}

guint64 process_count_samples(const Process *process, const Metric *metric)
{
    guint64 count = 0;
    for (SeriesWalk walk = {process, metric}; series_walk_next(&walk);)
        count += metric_is_sampled(walk.series->metric) ? series_sample_count(walk.series) : 0;
    return count;
}

const char *process_name(const Process *process)
{
    return text_base_name(process->executable);
}

guint process_readings_until(const Process *process, double time)
{
    guint low = 0;
    guint high = process->readings->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (process_reading(process, middle)->time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double process_value_at(const Process *process, Gauge gauge, double time)
{
    return process_value_after(process, process_readings_until(process, time), gauge, time);
}

double process_value_after(const Process *process, guint count, Gauge gauge, double time)
{
    if (count == 0)
        return NAN;

    const Reading *before = process_reading(process, count - 1);
    if (before->time == time)
        return before->values[gauge];
    if (count == process->readings->len)
        return NAN;

    const Reading *after = process_reading(process, count);
    double part = (time - before->time) / (after->time - before->time);
    return before->values[gauge] + part * (after->values[gauge] - before->values[gauge]);
}

double process_count_at(const Process *process, Gauge gauge, double time)
{
    guint count = process->readings->len;
    if (count == 0)
        return 0;

    const Reading *first = process_reading(process, 0);
    double base = process->watched_from > 0 ? first->values[gauge] : 0;
    double value =
        process_value_at(process, gauge, fmin(time, process_reading(process, count - 1)->time));

    /* Before the first reading, which may be the only one, it is taken to have grown evenly. */
    if (time < first->time)
        value = first->values[gauge] * fmax(time, 0) / first->time;
    return fmax(value - base, 0);
}

double process_highest_between(const Process *process, Gauge gauge, double from, double to)
{
    /* Half a microsecond more, for what adding and subtracting the start has rounded off. */
    guint end = process_readings_until(process, to - process->start + 0.5e-6);
    double highest = 0;

    for (guint i = process_readings_until(process, from - process->start); i < end; i++)
        highest = fmax(highest, process_reading(process, i)->values[gauge]);
    return highest;
}
