#include "import/vprof/capture_samples.h"

#include "format/format.h"
#include "import/vprof/capture_frames.h"

G_STATIC_ASSERT((int)CAPTURE_MODE_SYSTEM_CALL == (int)SAMPLE_IN_SYSTEM_CALL);
G_STATIC_ASSERT((int)CAPTURE_MODE_PAGE_FAULT == (int)SAMPLE_IN_PAGE_FAULT);
G_STATIC_ASSERT((int)CAPTURE_MEANING_COUNTER == (int)MEANING_COUNTER);
G_STATIC_ASSERT((int)CAPTURE_MEANING_LIVE == (int)MEANING_LIVE);
G_STATIC_ASSERT((int)CAPTURE_AGGREGATE_PEAK_LEVEL == (int)AGGREGATE_PEAK_LEVEL);
G_STATIC_ASSERT((int)CAPTURE_ORIGIN_EXACT == (int)ORIGIN_EXACT);

enum {
    MAX_EVENTS = 256,
    BATCH_SIZE = 256,
};

static void define(CaptureState *state, guint32 id, FileEvent event)
{
    id_map_set(state->event_ids, id, state->events->len);
    g_array_append_val(state->events, event);
}

gboolean capture_read_event(CaptureState *state, Fields *fields)
{
    guint32 id = fields_number32(fields);
    g_autofree char *name = fields_text(fields);
    g_autofree char *unit = fields_text(fields);
    guint64 period = fields_number(fields);
    if (fields->failed || period == 0 || state->profile->metrics->len >= MAX_EVENTS)
        return FALSE;

    gboolean is_time = strcmp(unit, CAPTURE_UNIT_NANOSECONDS) == 0;
    Metric *metric = profile_add_metric(state->profile, metric_of_event(name, is_time));
    metric->threshold = period;
    define(state, id, (FileEvent){metric, period});
    return TRUE;
}

gboolean capture_read_metric(CaptureState *state, Fields *fields)
{
    guint32 id = fields_number32(fields);
    g_autofree char *name = fields_text(fields);
    g_autofree char *unit = fields_text(fields);
    guint64 meaning = fields_number(fields);
    guint64 aggregate = fields_number(fields);
    guint64 origin = fields_number(fields);
    if (fields->failed || meaning > CAPTURE_LAST_MEANING || aggregate >= AGGREGATE_COUNT ||
        origin > CAPTURE_ORIGIN_EXACT || state->profile->metrics->len >= MAX_EVENTS)
        return FALSE;

    Metric metric = metric_of_event(name, strcmp(unit, CAPTURE_UNIT_NANOSECONDS) == 0);
    if (strcmp(unit, CAPTURE_UNIT_BYTES) == 0)
        metric.unit = UNIT_BYTES;
    metric.meaning = meaning;
    metric.aggregate = aggregate;
    metric.origin = origin;
    define(state, id, (FileEvent){profile_add_metric(state->profile, metric), NO_PERIOD});
    return TRUE;
}

/* Adding samples to a series one at a time would take longer than decoding them. */
static gboolean read_batch(CaptureState *state, Fields *fields, Series *series,
                           guint64 *microseconds)
{
    SampleEntry entries[BATCH_SIZE];
    double times[BATCH_SIZE];
    guint count = 0;
    gboolean is_valid = TRUE;

    while (is_valid && count < BATCH_SIZE && fields_remain(fields)) {
        *microseconds += fields_number(fields);
        StackId stack = capture_state_stack(state, fields_number(fields));
        guint32 weight_and_mode = fields_number32(fields);

        times[count] = (double)*microseconds / G_USEC_PER_SEC;
        entries[count] = (SampleEntry){stack, weight_and_mode >> CAPTURE_MODE_BITS,
                                       weight_and_mode % (1 << CAPTURE_MODE_BITS)};
        is_valid = !fields->failed && stack != NO_ID;
        count += is_valid;
    }

    series_add_entries(series, entries, times, count);
    if (count > 0)
        process_note_time(state->process, times[count - 1]);
    return is_valid;
}

gboolean capture_read_samples(CaptureState *state, Fields *fields)
{
    Series *series = capture_state_take_series(state, fields, FALSE);
    if (series == NULL || series->period == NO_PERIOD)
        return FALSE;

    for (guint64 microseconds = 0; fields_remain(fields);) {
        if (!read_batch(state, fields, series, &microseconds))
            return FALSE;
    }
    return TRUE;
}

gboolean capture_read_values(CaptureState *state, Fields *fields)
{
    Series *series = capture_state_take_series(state, fields, FALSE);
    if (series == NULL || series->period != NO_PERIOD)
        return FALSE;

    for (guint64 microseconds = 0; fields_remain(fields);) {
        microseconds += fields_number(fields);
        Sample sample = {.time = (double)microseconds / G_USEC_PER_SEC};
        StackId stack = capture_state_stack(state, fields_number(fields));
        sample.hits = capture_take_signed(fields);
        sample.value = capture_take_signed(fields);
        sample.label = fields_number32(fields);
        if (fields->failed || stack == NO_ID)
            return FALSE;

        /* The stack was walked from within the collector. */
        StackId caller = capture_without_wrapper(state->profile->code, stack);
        sample.stack = caller != NO_ID ? caller : stack;
        series_add(series, sample);
        process_note_time(state->process, sample.time);
    }
    return TRUE;
}

gboolean capture_read_lost(CaptureState *state, Fields *fields)
{
    const FileEvent *event = capture_state_take_event(state, fields);
    guint64 count = fields_number(fields);
    if (event != NULL)
        event->metric->lost += count;
    return event != NULL && !fields->failed;
}
