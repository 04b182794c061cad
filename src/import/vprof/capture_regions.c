#include "import/vprof/capture_regions.h"

#include "format/format.h"

gboolean capture_read_region(CaptureState *state, Fields *fields)
{
    RegionTally tally = {.time = fields_seconds(fields)};
    StackId place = capture_state_stack(state, fields_number(fields));
    tally.entries = (double)fields_number(fields);
    tally.seconds = capture_take_nanoseconds(fields);
    tally.outermost_seconds = capture_take_nanoseconds(fields);
    tally.imbalance_seconds = capture_take_nanoseconds(fields);
    tally.has_tasks = fields_number(fields) != 0;
    if (fields->failed || place == NO_ID)
        return FALSE;

    tally.place = code_stack(state->profile->code, place)->frame;
    g_array_append_val(state->process->regions, tally);
    return TRUE;
}

gboolean capture_read_region_thread(CaptureState *state, Fields *fields)
{
    const GArray *regions = state->process->regions;
    if (regions->len == 0)
        return FALSE;

    const RegionTally *region = &g_array_index(regions, RegionTally, regions->len - 1);
    MemberTally tally = {.time = region->time, .place = region->place};
    tally.number = fields_number32(fields);
    tally.tid = fields_number32(fields);
    tally.entries = (double)fields_number(fields);
    tally.work_seconds = capture_take_nanoseconds(fields);
    tally.work_cpu_seconds = capture_take_nanoseconds(fields);
    if (fields->failed)
        return FALSE;

    g_array_append_val(state->process->members, tally);
    return TRUE;
}

gboolean capture_read_span(CaptureState *state, Fields *fields)
{
    TriggerTally tally = {.time = fields_seconds(fields)};
    g_autofree char *name = fields_text(fields);
    tally.name = strings_text(state->profile->strings, name);
    tally.is_found = fields_number(fields) != 0;
    tally.entries = (double)fields_number(fields);
    tally.seconds = capture_take_nanoseconds(fields);
    if (fields->failed)
        return FALSE;

    g_array_append_val(state->process->triggers, tally);
    return TRUE;
}

gboolean capture_read_span_count(CaptureState *state, Fields *fields)
{
    CountTally tally = {.time = fields_seconds(fields)};
    tally.tid = fields_number32(fields);
    g_autofree char *event = fields_text(fields);
    g_autofree char *unit = fields_text(fields);
    tally.event = strings_text(state->profile->strings, event);
    tally.is_time = strcmp(unit, CAPTURE_UNIT_NANOSECONDS) == 0;
    tally.value = tally.is_time ? capture_take_nanoseconds(fields) : (double)fields_number(fields);
    if (fields->failed)
        return FALSE;

    process_thread(state->process, tally.tid);
    g_array_append_val(state->process->counts, tally);
    return TRUE;
}
