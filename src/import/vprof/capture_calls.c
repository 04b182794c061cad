#include "import/vprof/capture_calls.h"

#include "format/format.h"

G_STATIC_ASSERT((int)CAPTURE_CALLS_ARE_ESTIMATED == (int)CALLS_ARE_ESTIMATED);
G_STATIC_ASSERT((int)CAPTURE_CALLS_ARE_INLINED == (int)CALLS_ARE_INLINED);

#define PICOSECONDS_PER_SECOND 1e12

gboolean capture_read_flow_patterns(CaptureState *state, Fields *fields)
{
    g_autofree char *included = fields_text(fields);
    g_autofree char *excluded = fields_text(fields);
    if (fields->failed)
        return FALSE;

    Profile *profile = state->profile;
    if (*included != '\0')
        profile->included_routines = strings_text(profile->strings, included);
    if (*excluded != '\0')
        profile->excluded_routines = strings_text(profile->strings, excluded);
    return TRUE;
}

gboolean capture_read_flow_thread(CaptureState *state, Fields *fields)
{
    guint32 tid = fields_number32(fields);
    state->flow_time = fields_seconds(fields);
    if (fields->failed)
        return FALSE;

    state->flow_thread = process_thread(state->process, tid);
    process_note_time(state->process, state->flow_time);
    return TRUE;
}

gboolean capture_read_flow_calls(CaptureState *state, Fields *fields)
{
    Sample calls = {.time = state->flow_time};
    calls.stack = capture_state_stack(state, fields_number(fields));
    calls.hits = (gint64)fields_number(fields);
    calls.value = capture_take_signed(fields);
    calls.label = fields_number32(fields) & (CALLS_ARE_ESTIMATED | CALLS_ARE_INLINED);
    if (fields->failed || calls.stack == NO_ID || state->flow_thread == NULL)
        return FALSE;

    if (state->flow_metric == NULL)
        state->flow_metric = profile_add_metric(state->profile, traced_calls_metric);
    series_add(thread_series(state->flow_thread, state->flow_metric, NO_PERIOD), calls);
    return TRUE;
}

gboolean capture_read_flow_overhead(CaptureState *state, Fields *fields)
{
    double timed_calls = (double)fields_number(fields);
    double timed_cost = (double)fields_number(fields) / PICOSECONDS_PER_SECOND;
    double untimed_calls = (double)fields_number(fields);
    double untimed_cost = (double)fields_number(fields) / PICOSECONDS_PER_SECOND;
    if (fields->failed)
        return FALSE;

    TracingOverhead *overhead = &state->process->tracing_overhead;
    overhead->timed_calls += timed_calls;
    overhead->timed_seconds += timed_calls * timed_cost;
    overhead->untimed_calls += untimed_calls;
    overhead->untimed_seconds += untimed_calls * untimed_cost;
    return TRUE;
}

gboolean capture_read_block(CaptureState *state, Fields *fields)
{
    BlockTally tally = {.time = fields_seconds(fields)};
    g_autofree char *name = fields_text(fields);
    tally.name = strings_text(state->profile->strings, name);
    tally.count = (double)fields_number(fields);
    tally.seconds = capture_take_nanoseconds(fields);
    tally.cpu_seconds = capture_take_nanoseconds(fields);
    tally.growth_bytes = (double)capture_take_signed(fields);
    tally.longest_seconds = capture_take_nanoseconds(fields);
    tally.largest_growth_bytes = (double)capture_take_signed(fields);
    if (fields->failed)
        return FALSE;

    g_array_append_val(state->process->blocks, tally);
    return TRUE;
}
