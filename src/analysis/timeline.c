#include "analysis/timeline.h"

#include "analysis/job.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_PROCESSES_WITHOUT_A_SUM = 8,
    FEWEST_SPANS = 16,
    MOST_SPANS = 4096,
    MOST_SPANS_IN_ALL_ROWS = 2 << 20,

    /* With fewer, a steady thread would flicker between busy and idle. */
    FEWEST_PERIODS_IN_A_SPAN = 6,
};

#define SHORTEST_RUN_SECONDS 1e-6

static void clear_row(gpointer row)
{
    g_free(((TimelineRow *)row)->spans);
}

static void add_row(Timeline *timeline, TimelineRow row)
{
    g_array_append_val(timeline->rows, row);
}

static void list_rows(Timeline *timeline)
{
    const Profile *profile = timeline->analysis->profile;
    if (profile->processes->len > MOST_PROCESSES_WITHOUT_A_SUM)
        add_row(timeline, (TimelineRow){TIMELINE_ROW_ALL});

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        add_row(timeline, (TimelineRow){TIMELINE_ROW_PROCESS, process});
        for (guint j = 0; process->threads->len > 1 && j < process->threads->len; j++)
            add_row(timeline,
                    (TimelineRow){TIMELINE_ROW_THREAD, process, process->threads->pdata[j]});
    }
}

static guint choose_span_count(const Timeline *timeline)
{
    const Analysis *analysis = timeline->analysis;
    double count = fmin(MOST_SPANS, (double)MOST_SPANS_IN_ALL_ROWS / timeline->rows->len);

    if (analysis_has_samples(analysis) && analysis_unit(analysis) == UNIT_SECONDS) {
        Cost total = analysis->costs->total;
        double period = analysis_amount(analysis, total) / (double)total.hits;
        count = fmin(count, (timeline->to - timeline->from) / (FEWEST_PERIODS_IN_A_SPAN * period));
    }
    return (guint)fmax(count, FEWEST_SPANS);
}

/* In spans from the start, and within the timeline. */
static double position_of(const Timeline *timeline, double time)
{
    double position = (time - timeline->from) / timeline_span_seconds(timeline);
    return fmin(fmax(position, 0), timeline->span_count);
}

static guint span_at(const Timeline *timeline, double position)
{
    return MIN((guint)position, timeline->span_count - 1);
}

static void spread(const Timeline *timeline, TimelineSpan *spans, guint layer, double amount,
                   double from, double to)
{
    double start = position_of(timeline, from);
    double end = position_of(timeline, to);
    double rate = amount / timeline_span_seconds(timeline);
    guint first = span_at(timeline, start);
    guint last = span_at(timeline, end);

    for (guint i = first; i <= last; i++) {
        double part = first == last ? 1 : (fmin(end, i + 1) - fmax(start, i)) / (end - start);
        spans[i].rates[layer] += (float)(rate * part);
    }
}

/* A sample of time stands for the time before it. */
static void add_samples(const Timeline *timeline, const TimelineRow *row, const Thread *thread)
{
    const Analysis *analysis = timeline->analysis;
    gboolean is_time = analysis_unit(analysis) == UNIT_SECONDS;

    for (guint i = 0; i < thread->series->len; i++) {
        const SampleSeries *series = g_ptr_array_index(thread->series, i);
        double period = analysis_amount(analysis, (Cost){.weight = series->period});

        for (guint j = 0; series->event == analysis->event && j < series->samples->len; j++) {
            const Sample *sample = &g_array_index(series->samples, Sample, j);
            double amount = sample->hits * period;
            double end = row->process->start + sample->time;
            guint layer = analysis->activities[sample->stack];
            spread(timeline, row->spans, layer, amount, is_time ? end - amount : end, end);
        }
    }
}

static void add_readings(const Timeline *timeline, const TimelineRow *row)
{
    const Process *process = row->process;

    for (guint i = 1; i < process->readings->len; i++) {
        const Reading *before = process_reading(process, i - 1);
        const Reading *after = process_reading(process, i);
        double seconds = job_cpu_seconds(after->values) - job_cpu_seconds(before->values);
        if (seconds > 0)
            spread(timeline, row->spans, ACTIVITY_WORKING, seconds, process->start + before->time,
                   process->start + after->time);
    }
}

static void fill_row(const Timeline *timeline, const TimelineRow *row)
{
    if (row->kind == TIMELINE_ROW_ALL)
        return;

    const GPtrArray *threads = row->process->threads;
    if (row->thread != NULL)
        add_samples(timeline, row, row->thread);
    else if (threads->len == 1)
        add_samples(timeline, row, threads->pdata[0]);
    else if (threads->len == 0 && analysis_unit(timeline->analysis) == UNIT_SECONDS)
        add_readings(timeline, row);
}

/* Threads into their process, and processes into the row of all. */
static void sum_rows(const Timeline *timeline, TimelineRowKind kind_of_parts)
{
    const TimelineRow *sum = NULL;

    for (guint i = 0; i < timeline->rows->len; i++) {
        const TimelineRow *row = timeline_row(timeline, i);
        if (row->kind + 1 == kind_of_parts)
            sum = row;
        if (row->kind != kind_of_parts || sum == NULL)
            continue;

        for (guint span = 0; span < timeline->span_count; span++) {
            for (guint layer = 0; layer < TIMELINE_LAYER_COUNT; layer++)
                sum->spans[span].rates[layer] += row->spans[span].rates[layer];
        }
    }
}

static void note_peak_and_layers(Timeline *timeline, const TimelineRow *row)
{
    for (guint span = 0; span < timeline->span_count; span++) {
        double rate = 0;
        for (guint layer = 0; layer < TIMELINE_LAYER_COUNT; layer++) {
            rate += row->spans[span].rates[layer];
            timeline->has_layer[layer] |= row->spans[span].rates[layer] > 0;
        }
        timeline->peak_rates[row->kind] = fmax(timeline->peak_rates[row->kind], rate);
    }
}

Timeline *timeline_new(const Analysis *analysis)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->analysis = analysis;
    timeline->from = analysis->profile->watched_from;
    timeline->to = fmax(analysis->profile->duration, timeline->from + SHORTEST_RUN_SECONDS);
    timeline->rows = g_array_new(FALSE, FALSE, sizeof(TimelineRow));
    g_array_set_clear_func(timeline->rows, clear_row);
    list_rows(timeline);
    timeline->span_count = choose_span_count(timeline);

    for (guint i = 0; i < timeline->rows->len; i++) {
        TimelineRow *row = &g_array_index(timeline->rows, TimelineRow, i);
        row->spans = g_new0(TimelineSpan, timeline->span_count);
        fill_row(timeline, row);
    }

    sum_rows(timeline, TIMELINE_ROW_THREAD);
    sum_rows(timeline, TIMELINE_ROW_PROCESS);
    for (guint i = 0; i < timeline->rows->len; i++)
        note_peak_and_layers(timeline, timeline_row(timeline, i));
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->rows);
    g_free(timeline);
}

TimelineSpan timeline_mean(const Timeline *timeline, const TimelineRow *row, double from, double to)
{
    guint first = span_at(timeline, position_of(timeline, from));
    guint last = span_at(timeline, fmax(ceil(position_of(timeline, to)) - 1, first));
    TimelineSpan mean = {0};

    for (guint span = first; span <= last; span++) {
        for (guint layer = 0; layer < TIMELINE_LAYER_COUNT; layer++)
            mean.rates[layer] += row->spans[span].rates[layer] / (float)(last - first + 1);
    }
    return mean;
}

char *timeline_row_label(const TimelineRow *row)
{
    if (row->kind == TIMELINE_ROW_ALL)
        return g_strdup(_("All processes"));
    if (row->kind == TIMELINE_ROW_PROCESS)
        return g_strdup(row->process->label);

    /* A thread that nobody has named is called after its program. */
    const char *name = row->thread->name;
    if (name == NULL || g_str_has_prefix(process_name(row->process), name))
        return g_strdup_printf(_("thread %u"), row->thread->tid);
    return g_strdup_printf(_("%s (thread %u)"), name, row->thread->tid);
}

gboolean timeline_row_is_kept(const TimelineRow *row, const Filter *filter)
{
    return (row->process == NULL || filter_keeps_process(filter, row->process)) &&
           (row->thread == NULL || filter_keeps_thread(filter, row->thread));
}
