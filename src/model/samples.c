#include "model/samples.h"

static SampleSeries *new_without_times(EventId event, guint64 period)
{
    SampleSeries *series = g_new(SampleSeries, 1);
    *series = (SampleSeries){event, period, g_array_new(FALSE, FALSE, sizeof(SampleEntry))};
    return series;
}

SampleSeries *series_new(EventId event, guint64 period)
{
    SampleSeries *series = new_without_times(event, period);
    series->times = g_array_new(FALSE, FALSE, sizeof(double));
    return series;
}

SampleSeries *series_new_summed(EventId event, guint64 period)
{
    SampleSeries *series = new_without_times(event, period);
    series->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    return series;
}

void series_free(SampleSeries *series)
{
    g_array_unref(series->entries);
    g_clear_pointer(&series->times, g_array_unref);
    g_clear_pointer(&series->stretches, g_array_unref);
    g_free(series);
}

void series_add(SampleSeries *series, Sample sample)
{
    SampleEntry entry = {sample.stack, sample.hits, sample.mode};
    g_array_append_val(series->entries, entry);
    g_array_append_val(series->times, sample.time);
}

void series_drop_before(SampleSeries *series, double time)
{
    guint count = 0;
    while (count < series_length(series) && series_time(series, count) < time)
        count++;
    g_array_remove_range(series->entries, 0, count);
    g_array_remove_range(series->times, 0, count);
}

SampleEntry *series_add_stretch(SampleSeries *series, double from, double length, guint count)
{
    Stretch stretch = {series_length(series), count, from, length};
    g_array_append_val(series->stretches, stretch);
    g_array_set_size(series->entries, stretch.first + count);
    return &g_array_index(series->entries, SampleEntry, stretch.first);
}

void series_drop_last_stretch(SampleSeries *series)
{
    guint last = series->stretches->len - 1;
    g_array_set_size(series->entries, g_array_index(series->stretches, Stretch, last).first);
    g_array_set_size(series->stretches, last);
}

double series_time_in_stretch(const SampleSeries *series, guint index)
{
    const Stretch *stretch = &g_array_index(series->stretches, Stretch, 0);

    for (guint count = series->stretches->len; count > 1; count -= count / 2) {
        if (stretch[count / 2].first <= index)
            stretch += count / 2;
    }
    return stretch->from + stretch->length * (index - stretch->first + 0.5) / stretch->count;
}
