#include "model/series.h"

#include <math.h>

enum {
    FIRST_CAPACITY = 8,

    /* Up to here a series grows fourfold, since moving its columns costs more than their room. */
    SMALL_CAPACITY = 4096,
};

Series *series_new(const Metric *metric, guint64 period)
{
    Series *series = g_new(Series, 1);
    *series = (Series){metric, period, g_rc_box_new0(SeriesColumns)};
    return series;
}

Series *series_new_summed(const Metric *metric, guint64 period)
{
    Series *series = series_new(metric, period);
    series->columns->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    return series;
}

Series *series_new_sharing(const Metric *metric, const Series *source)
{
    Series *series = g_memdup2(source, sizeof *source);
    series->metric = metric;
    series->columns = g_rc_box_acquire(source->columns);
    return series;
}

static void clear_columns(gpointer data)
{
    SeriesColumns *columns = data;
    g_free(columns->entries);
    g_free(columns->times);
    g_clear_pointer(&columns->stretches, g_array_unref);
    g_free(columns->hits.data);
    g_free(columns->values.data);
    g_free(columns->high_label_bits.data);
}

void series_free(Series *series)
{
    g_rc_box_release_full(series->columns, clear_columns);
    g_free(series);
}

static void resize(SeriesColumns *columns, guint capacity)
{
    columns->capacity = capacity;
    columns->entries = g_realloc_n(columns->entries, capacity,
                                   columns->is_wide ? sizeof(SampleEntry) : sizeof(NarrowEntry));
    if (columns->stretches == NULL)
        columns->times = g_renew(double, columns->times, capacity);
    number_column_resize(&columns->hits, capacity);
    number_column_resize(&columns->values, capacity);
    number_column_resize(&columns->high_label_bits, capacity);
}

static void make_room(SeriesColumns *columns, guint more)
{
    guint64 needed = (guint64)columns->length + more;
    guint64 factor = columns->capacity < SMALL_CAPACITY ? 4 : 2;
    guint64 grown = MAX(factor * columns->capacity, FIRST_CAPACITY);
    if (needed > G_MAXUINT)
        g_error("a thread has more samples than can be held");
    if (needed > columns->capacity)
        resize(columns, (guint)MIN(MAX(needed, grown), G_MAXUINT));
}

void series_trim(Series *series)
{
    if (series->columns->length < series->columns->capacity)
        resize(series->columns, series->columns->length);
}

static void widen_entries(Series *series)
{
    SeriesColumns *columns = series->columns;
    SampleEntry *wide = g_new(SampleEntry, columns->capacity);
    for (guint i = 0; i < columns->length; i++)
        wide[i] = series_entry(series, i);
    g_free(columns->entries);
    columns->entries = wide;
    columns->is_wide = TRUE;
}

static void set_entries(Series *series, guint first, const SampleEntry *entries, guint count)
{
    SeriesColumns *columns = series->columns;
    guint32 too_large = 0;

    if (!columns->is_wide) {
        NarrowEntry *narrow = (NarrowEntry *)columns->entries + first;
        for (guint i = 0; i < count; i++) {
            SampleEntry entry = entries[i];
            too_large |= entry.stack >> NARROW_STACK_BITS | entry.hits >> NARROW_HITS_BITS;
            narrow[i] = (NarrowEntry){entry.stack, entry.hits, entry.label};
        }
    }
    if (too_large != 0)
        widen_entries(series);
    if (columns->is_wide)
        memcpy((SampleEntry *)columns->entries + first, entries, count * sizeof *entries);
}

static void set_number(SeriesColumns *columns, NumberColumn *column, guint index, gint64 number)
{
    number_column_set(column, columns->length, columns->capacity, index, number);
}

static void set_sample(Series *series, guint index, Sample sample)
{
    SeriesColumns *columns = series->columns;
    gboolean has_period = series->period != NO_PERIOD;

    set_entries(series, index,
                &(SampleEntry){sample.stack, has_period ? sample.hits : 0, sample.label}, 1);
    set_number(columns, &columns->high_label_bits, index, sample.label >> SAMPLE_LABEL_BITS);
    columns->times[index] = sample.time;
    if (!has_period) {
        set_number(columns, &columns->hits, index, sample.hits);
        set_number(columns, &columns->values, index, sample.value);
    }
}

void series_add(Series *series, Sample sample)
{
    make_room(series->columns, 1);
    set_sample(series, series->columns->length, sample);
    series->columns->length++;
}

void series_replace(Series *series, guint index, Sample sample)
{
    set_sample(series, index, sample);
}

static void append_entries(Series *series, const SampleEntry *entries, guint count)
{
    make_room(series->columns, count);
    set_entries(series, series->columns->length, entries, count);
    series->columns->length += count;
}

void series_add_entries(Series *series, const SampleEntry *entries, const double *times,
                        guint count)
{
    guint first = series_length(series);
    if (count == 0)
        return;

    append_entries(series, entries, count);
    memcpy(series->columns->times + first, times, count * sizeof *times);
}

void series_drop_before(Series *series, double time)
{
    guint count = 0;
    while (count < series_length(series) && series_time(series, count) < time)
        count++;
    for (guint i = count; count > 0 && i < series_length(series); i++)
        set_sample(series, i - count, series_sample(series, i));
    series->columns->length -= count;
}

void series_add_stretch(Series *series, double from, double length, const SampleEntry *entries,
                        guint count)
{
    Stretch stretch = {series_length(series), count, from, length};
    g_array_append_val(series->columns->stretches, stretch);
    append_entries(series, entries, count);
}

double series_time_in_stretch(const Series *series, guint index)
{
    const Stretch *stretch = series_stretch(series, 0);

    for (guint count = series_stretch_count(series); count > 1; count -= count / 2) {
        if (stretch[count / 2].first <= index)
            stretch += count / 2;
    }
    return stretch->from + stretch->length * (index - stretch->first + 0.5) / stretch->count;
}

static guint count_in_stretches_until(const Series *series, double time)
{
    const Stretch *stretch = series_stretch(series, 0);
    for (guint count = series_stretch_count(series); count > 1; count -= count / 2) {
        if (stretch[count / 2].from <= time)
            stretch += count / 2;
    }

    if (time < stretch->from)
        return stretch->first;
    if (time >= stretch->from + stretch->length)
        return stretch->first + stretch->count;
    return stretch->first +
           (guint)lround((time - stretch->from) / stretch->length * stretch->count);
}

guint series_count_until(const Series *series, double time)
{
    if (series_is_summed(series) && series_length(series) > 0)
        return count_in_stretches_until(series, time);

    guint low = 0;
    guint high = series_length(series);

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (series_time(series, middle) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint64 series_sum_hits(const Series *series, guint first, guint end)
{
    guint64 hits = 0;
    for (guint i = first; i < end; i++)
        hits += series_entry(series, i).hits;
    return hits;
}
