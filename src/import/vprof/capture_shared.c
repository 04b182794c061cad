#include "import/vprof/capture_shared.h"

#include "format/format.h"
#include "import/vprof/capture_frames.h"

GArray *capture_read_shared_stacks(Profile *profile, Fields *records)
{
    g_autoptr(CaptureState) state = capture_state_new(profile, NULL);

    while (fields_remain(records)) {
        guint64 type = fields_number(records);
        Fields fields = fields_block(records);
        if (type == CAPTURE_RECORD_MODULE)
            records->failed |= !capture_read_module(state, &fields);
        else
            records->failed |=
                type != CAPTURE_RECORD_FRAMES || !capture_read_frames(state, &fields);
    }
    return g_array_ref(state->stack_ids);
}

static StackId shared_stack(const CaptureState *state, guint64 frame)
{
    const GArray *stacks = state->shared_stacks;
    if (stacks == NULL || frame < CAPTURE_FIRST_FRAME || frame > stacks->len)
        return NO_ID;
    return g_array_index(stacks, StackId, frame - CAPTURE_FIRST_FRAME);
}

gboolean capture_read_shared_frames(CaptureState *state, Fields *fields)
{
    guint64 first = fields_number(fields);
    if (first == CAPTURE_FIRST_FRAME)
        g_array_set_size(state->stack_ids, 0);
    if (first != state->stack_ids->len + CAPTURE_FIRST_FRAME)
        return FALSE;

    while (fields_remain(fields)) {
        StackId stack = shared_stack(state, fields_number(fields));
        if (stack == NO_ID)
            return FALSE;
        g_array_append_val(state->stack_ids, stack);
    }
    return TRUE;
}

/* The sums are in the order of their stacks, so each thread begins at another; else all ranks
 * together would seem to go through phases. The fields are a copy, which can stay in registers. */
static gboolean take_sums(const GArray *stacks, Fields fields, SampleEntry *entries, guint count,
                          guint position)
{
    const StackId *stack_of_frame = (StackId *)stacks->data;
    guint64 frame_count = stacks->len;
    guint64 frame = 0;

    for (guint i = 0; i < count; i++) {
        frame += fields_number(&fields);
        guint32 weight_and_mode = fields_number32(&fields);
        if (frame - CAPTURE_FIRST_FRAME >= frame_count)
            return FALSE;

        entries[position] = (SampleEntry){stack_of_frame[frame - CAPTURE_FIRST_FRAME],
                                          weight_and_mode >> CAPTURE_MODE_BITS,
                                          weight_and_mode % (1 << CAPTURE_MODE_BITS)};
        position = position + 1 < count ? position + 1 : 0;
    }
    return !fields.failed;
}

gboolean capture_read_sums(CaptureState *state, Fields *fields)
{
    Series *series = capture_state_take_series(state, fields, TRUE);
    double from = fields_seconds(fields);
    double length = fields_seconds(fields);
    guint64 sample_count = fields_number(fields);
    guint64 turn = fields_number(fields);
    guint32 count = fields_number32(fields);
    if (series == NULL || state->shared_stacks == NULL || count == 0 || count > sample_count ||
        count > fields->end - fields->next)
        return FALSE;

    g_autofree SampleEntry *entries = g_new(SampleEntry, count);
    if (!take_sums(state->shared_stacks, *fields, entries, count, turn % count))
        return FALSE;

    series_add_stretch(series, from, length, entries, count);
    series->summed_away += sample_count - count;
    process_note_time(state->process, from + length);
    return TRUE;
}
