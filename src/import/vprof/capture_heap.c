#include "import/vprof/capture_heap.h"

#include "format/heap.h"
#include "import/vprof/capture_frames.h"

#include <math.h>

G_STATIC_ASSERT((int)CAPTURE_HEAP_INTERVAL_MASK == (int)HEAP_LABEL_INTERVAL_MASK);
G_STATIC_ASSERT((int)CAPTURE_HEAP_IS_MAPPING == (int)HEAP_LABEL_MAPPING);
G_STATIC_ASSERT((int)CAPTURE_HEAP_IS_SHARED == (int)HEAP_LABEL_SHARED);

/* More than any address space, and far from overflowing when it is negated. */
#define LARGEST_AMOUNT (G_GINT64_CONSTANT(1) << 60)

gboolean capture_read_heap_moment(CaptureState *state, Fields *fields)
{
    double time = fields_seconds(fields);
    guint64 flags = fields_number(fields);
    if (fields->failed)
        return FALSE;

    HeapMoment *heap = &state->heap;
    if (heap->peak == NULL) {
        heap->peak = profile_add_metric(state->profile, heap_peak_metric);
        heap->leaked = profile_add_metric(state->profile, heap_leaked_metric);
        heap->allocated = profile_add_metric(state->profile, heap_allocated_metric);
    }

    /* The moment before the first that has the flag was read for the exit's sake. */
    gboolean has_exit_begun = (flags & CAPTURE_HEAP_EXIT_HAS_BEGUN) != 0;
    if (has_exit_begun != heap->has_exit_begun)
        state->process->exit_start = has_exit_begun ? heap->time : 0;
    heap->has_exit_begun = has_exit_begun;
    heap->time = fmax(heap->time, time);
    state->process->has_heap_profile = TRUE;
    process_note_time(state->process, heap->time);
    return TRUE;
}

static gint64 take_amount(Fields *fields, gboolean is_signed)
{
    gint64 amount = is_signed ? capture_take_signed(fields) : (gint64)fields_number(fields);
    fields->failed |= amount > LARGEST_AMOUNT || amount < (is_signed ? -LARGEST_AMOUNT : 0);
    return amount;
}

static void add(Thread *thread, const Metric *metric, Sample sample, gint64 blocks, gint64 bytes)
{
    sample.hits = blocks;
    sample.value = bytes;
    if (blocks != 0 || bytes != 0)
        series_add(thread_series(thread, metric, NO_PERIOD), sample);
}

gboolean capture_read_heap_change(CaptureState *state, Fields *fields)
{
    const HeapMoment *heap = &state->heap;
    StackId stack = capture_state_stack(state, fields_number(fields));
    guint32 tid = fields_number32(fields);
    guint32 label = fields_number32(fields) & (HEAP_LABEL_UNTOUCHED - 1);
    gint64 blocks = take_amount(fields, TRUE);
    gint64 bytes = take_amount(fields, TRUE);
    gint64 untouched = take_amount(fields, TRUE);
    gint64 allocated_blocks = take_amount(fields, FALSE);
    gint64 allocated_bytes = take_amount(fields, FALSE);
    if (fields->failed || stack == NO_ID || heap->peak == NULL)
        return FALSE;

    /* The stack was walked from within the collector. */
    StackId caller = capture_without_wrapper(state->profile->code, stack);
    Sample sample = {heap->time, caller != NO_ID ? caller : stack, .label = label};
    Thread *thread = process_thread(state->process, tid);

    add(thread, heap->allocated, sample, allocated_blocks, allocated_bytes);
    if (!heap->has_exit_begun)
        add(thread, heap->leaked, sample, blocks, bytes);
    add(thread, heap->peak, sample, blocks, bytes - untouched);
    sample.label |= HEAP_LABEL_UNTOUCHED;
    add(thread, heap->peak, sample, 0, untouched);
    return TRUE;
}

static void take_back(Series *series, guint first, double time)
{
    for (guint i = first, end = series_length(series); i < end; i++) {
        Sample sample = series_sample(series, i);
        series_add(series, (Sample){time, sample.stack, -sample.hits, -sample.value, sample.label});
    }
}

void capture_heap_end_program(CaptureState *state, double time)
{
    HeapMoment *heap = &state->heap;
    if (heap->peak == NULL)
        return;

    /* After the old program's last moment, and before the new one's first. */
    double end = fmax(time, nextafter(heap->time, INFINITY));

    for (SeriesWalk walk = {state->process}; series_walk_next(&walk);) {
        if (walk.series->metric != heap->peak && walk.series->metric != heap->leaked)
            continue;

        guint first = series_length(walk.series);
        while (first > 0 && series_time(walk.series, first - 1) >= heap->program_start)
            first--;
        take_back(walk.series, first, end);
    }
    heap->time = heap->program_start = nextafter(end, INFINITY);
}
