#include "query/timeline.h"

#include "model/waits/wait.h"
#include "query/job_account.h"
#include "query/sample_size.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_PROCESSES_WITHOUT_A_SUM = 8,
    FEWEST_SPANS = 16,
    MOST_SPANS = 4096,
    MOST_SPANS_IN_ALL_ROWS = 2 << 20,

    /* With fewer, a steady thread would flicker between busy and idle. */
    FEWEST_PERIODS_IN_A_SPAN = 6,
    FEWEST_SAMPLES_IN_A_SPAN = 3,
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
    const Profile *profile = timeline->query->profile;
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

static gboolean has_rates(const Metric *metric)
{
    return metric_has_lines(metric) && metric->aggregate == AGGREGATE_SUM;
}

static const Metric *choose_metric(const Query *query)
{
    if (has_rates(query->metric))
        return query->metric;

    for (guint i = 0; i < query->profile->metrics->len; i++) {
        if (has_rates(profile_metric(query->profile, i)))
            return profile_metric(query->profile, i);
    }
    return NULL;
}

static double period_of(const Series *series)
{
    return (double)series->period / series->metric->steps_per_unit;
}

/* The longest, or NAN if it has no samples of the metric. */
static double period_in(const Timeline *timeline, const Process *process)
{
    double period = NAN;
    for (SeriesWalk walk = {process, timeline->metric};
         timeline->metric != NULL && series_walk_next(&walk);) {
        if (series_length(walk.series) > 0)
            period = fmax(period, period_of(walk.series));
    }
    return period;
}

static guint choose_span_count(const Timeline *timeline)
{
    const Profile *profile = timeline->query->profile;
    double count = fmin(MOST_SPANS, (double)MOST_SPANS_IN_ALL_ROWS / timeline->rows->len);
    double period = 0;

    for (guint i = 0; timeline->unit == UNIT_SECONDS && i < profile->processes->len; i++)
        period = fmax(period, period_in(timeline, profile_process(profile, i)));

    const Query *query = timeline->query;
    double weight = metric_is_processor_time(query->metric) ? variance_inflation_at_most(query) : 1;
    double periods = fmax(FEWEST_PERIODS_IN_A_SPAN, FEWEST_SAMPLES_IN_A_SPAN * weight);
    if (period > 0)
        count = fmin(count, (timeline->to - timeline->from) / (periods * period));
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

static guint layer_of(const Timeline *timeline, StackId stack)
{
    return timeline->query->shown_stacks[stack] != NO_ID ? timeline->activities[stack]
                                                         : TIMELINE_ELSEWHERE;
}

/* A sample of time stands for the time before it. */
static void add_each_sample(const Timeline *timeline, const TimelineRow *row, const Series *series)
{

    for (guint i = 0; i < series_length(series); i++) {
        Sample sample = series_sample(series, i);
        double amount = (double)MAX(sample.value, 0) / series->metric->steps_per_unit;
        double end = row->process->start + sample.time;
        guint layer = layer_of(timeline, sample.stack);
        if (layer == ACTIVITY_WORKING && timeline->unit == UNIT_SECONDS &&
            sample.label >= LABEL_READY)
            layer = ACTIVITY_WAITING;
        spread(timeline, row->spans, layer, amount,
               timeline->unit == UNIT_SECONDS ? end - amount : end, end);
    }
}

/* The order within a stretch means nothing, and would show as phases that the run did not have. */
static void add_stretches(const Timeline *timeline, const TimelineRow *row, const Series *series)
{
    for (guint i = 0; i < series_stretch_count(series); i++) {
        const Stretch *stretch = series_stretch(series, i);
        double from = row->process->start + stretch->from;
        guint64 hits[TIMELINE_LAYER_COUNT] = {0};

        for (guint j = 0; j < stretch->count; j++) {
            SampleEntry entry = series_entry(series, stretch->first + j);
            hits[layer_of(timeline, entry.stack)] += entry.hits;
        }
        for (guint layer = 0; layer < TIMELINE_LAYER_COUNT; layer++)
            spread(timeline, row->spans, layer, (double)hits[layer] * period_of(series), from,
                   from + stretch->length);
    }
}

static void add_samples(const Timeline *timeline, const TimelineRow *row, const Thread *thread)
{
    for (guint i = 0; timeline->metric != NULL && i < thread->series->len; i++) {
        const Series *series = g_ptr_array_index(thread->series, i);
        if (series->metric != timeline->metric)
            continue;

        if (series_is_summed(series))
            add_stretches(timeline, row, series);
        else
            add_each_sample(timeline, row, series);
    }
}

static void add_lane(const Timeline *timeline, const TimelineRow *row, const Lane *lane)
{
    static const Activity activities[STATE_COUNT] = {[STATE_BUSY] = ACTIVITY_WORKING,
                                                     [STATE_OVERHEAD] = ACTIVITY_IN_MPI,
                                                     [STATE_IDLE] = ACTIVITY_WAITING};
    double width = timeline_span_seconds(timeline);

    for (guint i = 0; i < timeline->span_count; i++) {
        double from = timeline->from + i * width;
        StateSeconds seconds = lane_seconds_between(lane, from, from + width);
        for (State state = 0; state < STATE_COUNT; state++)
            row->spans[i].rates[activities[state]] += (float)(seconds.of[state] / width);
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

/* The rows of the processes that have no samples, by process. */
static void add_stand_ins(const Timeline *timeline, GHashTable *unsampled)
{
    const Trace *trace = timeline->query->profile->trace;
    g_autoptr(GHashTable) traced = g_hash_table_new(NULL, NULL);

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const TimelineRow *row = g_hash_table_lookup(unsampled, trace_lane(trace, id)->process);
        if (row != NULL && trace->is_linked) {
            add_lane(timeline, row, trace_lane(trace, id));
            g_hash_table_add(traced, (gpointer)row);
        }
    }

    g_autoptr(GList) rows = g_hash_table_get_values(unsampled);
    for (const GList *row = rows; row != NULL; row = row->next) {
        if (!g_hash_table_contains(traced, row->data))
            add_readings(timeline, row->data);
    }
}

static void fill_rows(const Timeline *timeline)
{
    g_autoptr(GHashTable) unsampled = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < timeline->rows->len; i++) {
        TimelineRow *row = &g_array_index(timeline->rows, TimelineRow, i);
        row->spans = g_new0(TimelineSpan, timeline->span_count);

        if (row->kind == TIMELINE_ROW_THREAD)
            add_samples(timeline, row, row->thread);
        else if (row->kind == TIMELINE_ROW_PROCESS && isnan(period_in(timeline, row->process)))
            g_hash_table_insert(unsampled, (gpointer)row->process, row);
        else if (row->kind == TIMELINE_ROW_PROCESS && row->process->threads->len == 1)
            add_samples(timeline, row, row->process->threads->pdata[0]);
    }
    if (timeline->unit == UNIT_SECONDS)
        add_stand_ins(timeline, unsampled);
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

Timeline *timeline_new(const Query *query)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->query = query;
    timeline->metric = choose_metric(query);
    timeline->unit = timeline->metric != NULL ? timeline->metric->unit : UNIT_SECONDS;
    timeline->from = query->profile->watched_from;
    timeline->to = fmax(query->profile->duration, timeline->from + SHORTEST_RUN_SECONDS);
    timeline->rows = g_array_new(FALSE, FALSE, sizeof(TimelineRow));
    g_array_set_clear_func(timeline->rows, clear_row);
    list_rows(timeline);
    timeline->span_count = choose_span_count(timeline);

    timeline->activities = activities_by_stack(query->profile->code);
    fill_rows(timeline);
    g_clear_pointer(&timeline->activities, g_free);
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
