#include "features/messages/analysis/pending.h"

#include "model/time_merge.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    STEPS_PER_BLOCK = 128,
};

static const struct {
    const char *name;
    const char *title;
    Unit unit;
} measures[MEASURE_COUNT] = {
    {"messages", N_("Messages"), UNIT_COUNT},
    {"bytes", N_("Bytes"), UNIT_BYTES},
    {"waiting", N_("Waiting time"), UNIT_SECONDS},
};

const char *measure_name(Measure measure)
{
    return measures[measure].name;
}

const char *measure_title(Measure measure)
{
    return _(measures[measure].title);
}

Unit measure_unit(Measure measure)
{
    return measures[measure].unit;
}

static void steps_free(gpointer data)
{
    Steps *steps = data;
    g_array_unref(steps->times);
    g_array_unref(steps->levels);
    g_array_unref(steps->block_peaks);
    g_free(steps);
}

static double time_of(const Steps *steps, guint index)
{
    return g_array_index(steps->times, double, index);
}

static float level_of(const Steps *steps, guint index)
{
    return g_array_index(steps->levels, float, index);
}

/* What happens before the range only sets the level at its start. */
static void add_step(Steps *steps, double time, float level)
{
    if (steps->times->len > 0 && time < time_of(steps, 0)) {
        g_array_index(steps->levels, float, 0) = level;
        return;
    }
    g_array_append_val(steps->times, time);
    g_array_append_val(steps->levels, level);
}

static Steps *steps_new(double from)
{
    Steps *steps = g_new0(Steps, 1);
    steps->times = g_array_new(FALSE, FALSE, sizeof(double));
    steps->levels = g_array_new(FALSE, FALSE, sizeof(float));
    steps->block_peaks = g_array_new(FALSE, TRUE, sizeof(float));
    steps->peak_time = from;
    add_step(steps, from, 0);
    return steps;
}

static void summarise(Steps *steps, double to)
{
    guint count = steps->times->len;
    g_array_set_size(steps->block_peaks, count / STEPS_PER_BLOCK + 1);

    for (guint i = 0; i < count; i++) {
        float level = level_of(steps, i);
        float *block_peak = &g_array_index(steps->block_peaks, float, i / STEPS_PER_BLOCK);
        *block_peak = MAX(*block_peak, level);
        steps->integral +=
            level * ((i + 1 < count ? time_of(steps, i + 1) : to) - time_of(steps, i));
        if (level > steps->peak) {
            steps->peak = level;
            steps->peak_time = time_of(steps, i);
        }
    }
}

/* The first half of the sources are the lanes' sends, so that at a tie a message is sent first. */
static double time_of_entry(const Trace *trace, guint32 source, guint index)
{
    gboolean is_send = source < trace->lanes->len;
    const Lane *lane = trace_lane(trace, is_send ? source : source - trace->lanes->len);
    if (is_send)
        return index < lane->sends->len ? lane_sent_time(lane, index) : INFINITY;
    return index < lane->receives->len ? lane_received_time(lane, index) : INFINITY;
}

static GPtrArray *sweep(const Tally *tally, Measure measure, gboolean is_by_receiver)
{
    const Trace *trace = tally->trace;
    guint count = is_by_receiver ? tally->lanes->len : 1;
    GPtrArray *series = g_ptr_array_new_with_free_func(steps_free);
    g_autofree double *levels = g_new0(double, count);
    g_autofree guint *next = g_new0(guint, 2 * trace->lanes->len);
    g_autoptr(TimeMerge) merge = time_merge_new();

    for (guint i = 0; i < count; i++)
        g_ptr_array_add(series, steps_new(tally->from));
    for (guint32 source = 0; source < 2 * trace->lanes->len; source++)
        time_merge_add(merge, source, time_of_entry(trace, source, 0));

    for (TimeMergeHead head; time_merge_peek(merge, &head) && head.time <= tally->to;) {
        gboolean is_send = head.source < trace->lanes->len;
        LaneId id = is_send ? head.source : head.source - trace->lanes->len;
        const Transfer *transfer =
            (is_send ? lane_send : lane_receive)(trace_lane(trace, id), next[head.source]++);
        time_merge_advance(merge, time_of_entry(trace, head.source, next[head.source]));

        LaneId receiver = is_send ? transfer->partner_lane : id;
        LaneId sender = is_send ? id : transfer->partner_lane;
        if (transfer->partner == NO_ID ||
            !(tally_keeps(tally, receiver) || (!is_by_receiver && tally_keeps(tally, sender))))
            continue;

        guint index = is_by_receiver ? tally->by_lane[receiver].row : 0;
        double size = measure == MEASURE_BYTES ? (double)transfer->bytes : 1;
        levels[index] += is_send ? size : -size;
        add_step(series->pdata[index], head.time, (float)fmax(levels[index], 0));
    }

    for (guint i = 0; i < count; i++)
        summarise(series->pdata[i], tally->to);
    return series;
}

GPtrArray *pending_in_all(const Tally *tally, Measure measure)
{
    return sweep(tally, measure, FALSE);
}

GPtrArray *pending_by_receiver(const Tally *tally, Measure measure)
{
    return sweep(tally, measure, TRUE);
}

/* The last that is not after then, or else the first. */
static guint step_at(const Steps *steps, double time)
{
    guint low = 0;
    guint high = steps->times->len;

    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(time_of(steps, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

double steps_level_at(const Steps *steps, double time)
{
    return level_of(steps, step_at(steps, time));
}

double steps_peak_between(const Steps *steps, double from, double to)
{
    guint count = steps->times->len;
    guint i = step_at(steps, nextafter(from, -INFINITY));
    float peak = 0;

    while (i < count && time_of(steps, i) <= to) {
        gboolean is_whole_block = i % STEPS_PER_BLOCK == 0 && i + STEPS_PER_BLOCK <= count &&
                                  time_of(steps, i + STEPS_PER_BLOCK - 1) <= to;
        float level = is_whole_block ? g_array_index(steps->block_peaks, float, i / STEPS_PER_BLOCK)
                                     : level_of(steps, i);
        peak = MAX(peak, level);
        i += is_whole_block ? STEPS_PER_BLOCK : 1;
    }
    return peak;
}
