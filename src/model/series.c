#include "model/series.h"

static Series *new_without_times(const Metric *metric, guint64 period)
{
    Series *series = g_new(Series, 1);
    *series = (Series){metric, period, g_array_new(FALSE, FALSE, sizeof(SampleEntry))};
    return series;
}

Series *series_new(const Metric *metric, guint64 period)
{
    Series *series = new_without_times(metric, period);
    series->times = g_array_new(FALSE, FALSE, sizeof(double));
    if (period == NO_PERIOD)
        series->amounts = g_array_new(FALSE, FALSE, sizeof(SampleAmount));
    return series;
}

Series *series_new_summed(const Metric *metric, guint64 period)
{
    Series *series = new_without_times(metric, period);
    series->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    return series;
}

void series_free(Series *series)
{
    g_array_unref(series->entries);
    g_clear_pointer(&series->times, g_array_unref);
    g_clear_pointer(&series->stretches, g_array_unref);
    g_clear_pointer(&series->amounts, g_array_unref);
    g_clear_pointer(&series->labels, g_array_unref);
    g_free(series);
}

static void add_column_of_labels(Series *series)
{
    series->labels = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < series_length(series); i++)
        g_array_append_vals(series->labels, &(guint32){series_entries(series)[i].label}, 1);
}

void series_add(Series *series, Sample sample)
{
    if (sample.label >> SAMPLE_LABEL_BITS != 0 && series->labels == NULL)
        add_column_of_labels(series);

    SampleEntry entry = {sample.stack, sample.hits, sample.label};
    g_array_append_val(series->entries, entry);
    g_array_append_val(series->times, sample.time);
    if (series->amounts != NULL)
        g_array_append_vals(series->amounts, &(SampleAmount){sample.hits, sample.value}, 1);
    if (series->labels != NULL)
        g_array_append_val(series->labels, sample.label);
}

void series_add_entries(Series *series, const SampleEntry *entries, const double *times,
                        guint count)
{
    g_array_append_vals(series->entries, entries, count);
    g_array_append_vals(series->times, times, count);
}

void series_drop_before(Series *series, double time)
{
    guint count = 0;
    while (count < series_length(series) && series_time(series, count) < time)
        count++;
    GArray *const columns[] = {series->entries, series->times, series->amounts, series->labels};
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (columns[i] != NULL)
            g_array_remove_range(columns[i], 0, count);
    }
}

SampleEntry *series_add_stretch(Series *series, double from, double length, guint count)
{
    Stretch stretch = {series_length(series), count, from, length};
    g_array_append_val(series->stretches, stretch);
    g_array_set_size(series->entries, stretch.first + count);
    return &g_array_index(series->entries, SampleEntry, stretch.first);
}

void series_drop_last_stretch(Series *series)
{
    guint last = series->stretches->len - 1;
    g_array_set_size(series->entries, g_array_index(series->stretches, Stretch, last).first);
    g_array_set_size(series->stretches, last);
}

double series_time_in_stretch(const Series *series, guint index)
{
    const Stretch *stretch = &g_array_index(series->stretches, Stretch, 0);

    for (guint count = series->stretches->len; count > 1; count -= count / 2) {
        if (stretch[count / 2].first <= index)
            stretch += count / 2;
    }
    return stretch->from + stretch->length * (index - stretch->first + 0.5) / stretch->count;
}
