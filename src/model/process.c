#include "model/process.h"

#include <math.h>

static void thread_free(gpointer data)
{
    Thread *thread = data;
    g_ptr_array_unref(thread->series);
    g_array_unref(thread->calls);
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
    process->spans = g_array_new(FALSE, FALSE, sizeof(SpanTally));
    process->counts = g_array_new(FALSE, FALSE, sizeof(CountTally));
    return process;
}

void process_free(Process *process)
{
    g_ptr_array_unref(process->threads);
    id_map_free(process->thread_ids);
    g_array_unref(process->readings);
    g_clear_pointer(&process->files, g_hash_table_unref);
    g_array_unref(process->blocks);
    g_array_unref(process->regions);
    g_array_unref(process->members);
    g_array_unref(process->spans);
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
    thread->calls = g_array_new(FALSE, FALSE, sizeof(FlowTally));
    id_map_set(process->thread_ids, tid, process->threads->len);
    g_ptr_array_add(process->threads, thread);
    return thread;
}

static SampleSeries *find_series(const Thread *thread, EventId event, guint64 period,
                                 gboolean is_summed)
{
    for (guint i = 0; i < thread->series->len; i++) {
        SampleSeries *series = g_ptr_array_index(thread->series, i);
        if (series->event == event && series->period == period &&
            series_is_summed(series) == is_summed)
            return series;
    }
    return NULL;
}

SampleSeries *thread_series(Thread *thread, EventId event, guint64 period)
{
    SampleSeries *series = find_series(thread, event, period, FALSE);
    return series != NULL ? series : thread_add_series(thread, event, period);
}

SampleSeries *thread_summed_series(Thread *thread, EventId event, guint64 period)
{
    SampleSeries *series = find_series(thread, event, period, TRUE);
    if (series == NULL) {
        series = series_new_summed(event, period);
        g_ptr_array_add(thread->series, series);
    }
    return series;
}

SampleSeries *thread_add_series(Thread *thread, EventId event, guint64 period)
{
    SampleSeries *series = series_new(event, period);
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

gboolean process_has_calls(const Process *process)
{
    for (guint i = 0; i < process->threads->len; i++) {
        if (((const Thread *)g_ptr_array_index(process->threads, i))->calls->len > 0)
            return TRUE;
    }
    return FALSE;
}

gboolean process_has_other_events_only(const Process *process, EventId event)
{
    gboolean has_others = FALSE;

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        for (guint j = 0; j < thread->series->len; j++) {
            if (((const SampleSeries *)thread->series->pdata[j])->event == event)
                return FALSE;
            has_others = TRUE;
        }
    }
    return has_others;
}

guint64 process_count_samples(const Process *process)
{
    guint64 count = 0;

    for (guint i = 0; i < process->threads->len; i++) {
        const Thread *thread = g_ptr_array_index(process->threads, i);
        for (guint j = 0; j < thread->series->len; j++) {
            const SampleSeries *series = g_ptr_array_index(thread->series, j);
            count += series_length(series) + series->summed_away;
        }
    }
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

double process_value_at(const Process *process, Metric metric, double time)
{
    return process_value_after(process, process_readings_until(process, time), metric, time);
}

double process_value_after(const Process *process, guint count, Metric metric, double time)
{
    if (count == 0)
        return NAN;

    const Reading *before = process_reading(process, count - 1);
    if (before->time == time)
        return before->values[metric];
    if (count == process->readings->len)
        return NAN;

    const Reading *after = process_reading(process, count);
    double part = (time - before->time) / (after->time - before->time);
    return before->values[metric] + part * (after->values[metric] - before->values[metric]);
}

double process_count_at(const Process *process, Metric metric, double time)
{
    guint count = process->readings->len;
    if (count == 0)
        return 0;

    const Reading *first = process_reading(process, 0);
    double base = process->watched_from > 0 ? first->values[metric] : 0;
    double value =
        process_value_at(process, metric, fmin(time, process_reading(process, count - 1)->time));

    /* Before the first reading, which may be the only one, it is taken to have grown evenly. */
    if (time < first->time)
        value = first->values[metric] * fmax(time, 0) / first->time;
    return fmax(value - base, 0);
}

double process_highest_between(const Process *process, Metric metric, double from, double to)
{
    /* Half a microsecond more, for what adding and subtracting the start has rounded off. */
    guint end = process_readings_until(process, to - process->start + 0.5e-6);
    double highest = 0;

    for (guint i = process_readings_until(process, from - process->start); i < end; i++)
        highest = fmax(highest, process_reading(process, i)->values[metric]);
    return highest;
}
