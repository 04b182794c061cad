#include "import/vprof/capture_waits.h"

#include "format/waits.h"
#include "import/vprof/capture_frames.h"
#include "model/waits/elapsed_series.h"
#include "model/waits/wait.h"

#include <math.h>

G_STATIC_ASSERT((int)CAPTURE_WAIT_SLEEP == (int)WAIT_SLEEP);
G_STATIC_ASSERT((int)CAPTURE_WAIT_KERNEL == (int)WAIT_KERNEL);

/* The looks of one pass over the threads lie within this. */
#define ONE_PASS_SECONDS 0.001

/* Thirty years. Longer ones would overflow a count of nanoseconds. */
#define LONGEST_SECONDS 1e9

typedef struct {
    double time;
    StackId stack;
} Hold;

typedef struct {
    Thread *thread;
    GArray *times;
    GArray *sightings; /* Until the end of the file, their labels index `causes`. */
    GArray *holders;   /* For each sighting, a tid or 0. */
    GArray *holds;
} ThreadRecords;

typedef struct CaptureWaits {
    GPtrArray *threads;
    IdMap *thread_indexes;
    GArray *causes; /* Waits without holders, each once. */
    IdMap *causes_by_content;
    IdMap *causes_by_id;
} CaptureWaits;

static void thread_records_free(gpointer data)
{
    ThreadRecords *records = data;
    g_array_unref(records->times);
    g_array_unref(records->sightings);
    g_array_unref(records->holders);
    g_array_unref(records->holds);
    g_free(records);
}

static void waits_free(CaptureWaits *waits)
{
    g_ptr_array_unref(waits->threads);
    id_map_free(waits->thread_indexes);
    g_array_unref(waits->causes);
    id_map_free(waits->causes_by_content);
    id_map_free(waits->causes_by_id);
    g_free(waits);
}

static CaptureWaits *waits_of(CaptureState *state)
{
    if (state->waits == NULL) {
        CaptureWaits waits = {g_ptr_array_new_with_free_func(thread_records_free), id_map_new(),
                              g_array_new(FALSE, FALSE, sizeof(Wait)), id_map_new(), id_map_new()};
        state->waits = g_memdup2(&waits, sizeof waits);
        state->free_waits = waits_free;
    }
    return state->waits;
}

static ThreadRecords *records_of(CaptureState *state, guint32 tid)
{
    CaptureWaits *waits = waits_of(state);

    if (id_map_get(waits->thread_indexes, tid) == NO_ID) {
        ThreadRecords records = {
            process_thread(state->process, tid),
            g_array_new(FALSE, FALSE, sizeof(ThreadTimes)),
            g_array_new(FALSE, FALSE, sizeof(Sighting)),
            g_array_new(FALSE, FALSE, sizeof(guint32)),
            g_array_new(FALSE, FALSE, sizeof(Hold)),
        };
        id_map_set(waits->thread_indexes, tid, waits->threads->len);
        g_ptr_array_add(waits->threads, g_memdup2(&records, sizeof records));
    }
    return waits->threads->pdata[id_map_get(waits->thread_indexes, tid)];
}

static double take_length(Fields *fields)
{
    double seconds = fields_seconds(fields);
    return seconds <= LONGEST_SECONDS ? seconds : (double)fields_fail(fields);
}

static double take_signed_length(Fields *fields)
{
    double seconds = (double)capture_take_signed(fields) / G_USEC_PER_SEC;
    return fabs(seconds) <= LONGEST_SECONDS ? seconds : (double)fields_fail(fields);
}

static StackId take_stack(const CaptureState *state, Fields *fields)
{
    StackId stack = capture_state_stack(state, fields_number(fields));
    StackId caller = capture_without_wrapper(state->profile->code, stack);
    return caller != NO_ID ? caller : stack;
}

gboolean capture_read_wait_cause(CaptureState *state, Fields *fields)
{
    guint32 id = fields_number32(fields);
    guint64 reason = fields_number(fields);
    g_autofree char *name = fields_text(fields);
    if (fields->failed)
        return FALSE;

    CaptureWaits *waits = waits_of(state);
    Wait cause = {MIN(reason, WAIT_KERNEL),
                  *name != '\0' ? strings_text(state->profile->strings, name) : NULL, NO_ID};
    guint64 content = GPOINTER_TO_SIZE(cause.name) * WAIT_REASON_COUNT + cause.reason;
    if (id_map_get(waits->causes_by_content, content) == NO_ID) {
        id_map_set(waits->causes_by_content, content, waits->causes->len);
        g_array_append_val(waits->causes, cause);
    }
    id_map_set(waits->causes_by_id, id, id_map_get(waits->causes_by_content, content));
    return TRUE;
}

gboolean capture_read_wait(CaptureState *state, Fields *fields)
{
    guint32 tid = fields_number32(fields);
    Sighting sighting = {.time = take_length(fields)};
    sighting.length = take_length(fields);
    sighting.weight = take_length(fields);
    sighting.stack = take_stack(state, fields);
    sighting.label = id_map_get(waits_of(state)->causes_by_id, fields_number32(fields));
    guint32 holder = fields_number32(fields);
    if (fields->failed || sighting.stack == NO_ID || sighting.label == NO_ID)
        return FALSE;

    ThreadRecords *records = records_of(state, tid);
    g_array_append_val(records->sightings, sighting);
    g_array_append_val(records->holders, holder);
    process_note_time(state->process, sighting.time);
    return TRUE;
}

gboolean capture_read_thread_times(CaptureState *state, Fields *fields)
{
    guint32 tid = fields_number32(fields);
    ThreadTimes times = {.time = take_length(fields)};
    times.cpu = take_length(fields);
    times.ready = take_length(fields);
    times.blocked = take_signed_length(fields);
    times.look_period = take_length(fields);
    if (fields->failed)
        return FALSE;

    g_array_append_val(records_of(state, tid)->times, times);
    process_note_time(state->process, times.time);
    return TRUE;
}

gboolean capture_read_lock_holder(CaptureState *state, Fields *fields)
{
    guint32 tid = fields_number32(fields);
    Hold hold = {.time = take_length(fields)};
    hold.stack = take_stack(state, fields);
    if (fields->failed || hold.stack == NO_ID)
        return FALSE;

    g_array_append_val(records_of(state, tid)->holds, hold);
    return TRUE;
}

/* For an array whose elements begin with their time. */
static guint count_before(const GArray *array, double time)
{
    gsize size = g_array_get_element_size((GArray *)array);
    guint low = 0;
    guint high = array->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (*(const double *)(array->data + middle * size) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A holder that was blocked was seen in the same pass. One that ran has answered a little later. */
static StackId find_holder_stack(const CaptureWaits *waits, guint32 tid, const Sighting *waiter)
{
    guint32 index = id_map_get(waits->thread_indexes, tid);
    if (index == NO_ID)
        return NO_ID;

    const ThreadRecords *holder = waits->threads->pdata[index];
    guint next = count_before(holder->sightings, waiter->time - ONE_PASS_SECONDS);
    if (next < holder->sightings->len) {
        const Sighting *own = &g_array_index(holder->sightings, Sighting, next);
        if (own->time - own->length <= waiter->time + ONE_PASS_SECONDS &&
            own->label != waiter->label)
            return own->stack;
    }

    if (holder->holds->len == 0)
        return NO_ID;
    next = MIN(count_before(holder->holds, waiter->time), holder->holds->len - 1);
    return g_array_index(holder->holds, Hold, next).stack;
}

/* Those that are wanted, labelled as the model has it. */
static GArray *label_sightings(const CaptureState *state, const ThreadRecords *records,
                               IdMap *labels)
{
    GArray *labelled = g_array_new(FALSE, FALSE, sizeof(Sighting));
    GArray *waits = state->process->waits;

    for (guint i = 0; i < records->sightings->len; i++) {
        Sighting sighting = g_array_index(records->sightings, Sighting, i);
        guint32 holder = g_array_index(records->holders, guint32, i);
        if (sighting.time < state->wanted_from)
            continue;

        Wait wait = g_array_index(state->waits->causes, Wait, sighting.label);
        if (holder != 0)
            wait.holder = find_holder_stack(state->waits, holder, &sighting);

        guint64 key = id_pair(sighting.label, wait.holder);
        if (id_map_get(labels, key) == NO_ID) {
            id_map_set(labels, key, LABEL_FIRST_WAIT + waits->len);
            g_array_append_val(waits, wait);
        }
        sighting.label = id_map_get(labels, key);
        g_array_append_val(labelled, sighting);
    }
    return labelled;
}

static void add_time_outside_threads(const CaptureState *state)
{
    const Process *process = state->process;
    const GPtrArray *threads = state->waits->threads;
    double seconds = process_cpu_seconds(process) - process->collector_seconds;

    for (guint i = 0; i < threads->len; i++) {
        const GArray *times = ((const ThreadRecords *)threads->pdata[i])->times;
        for (guint j = 0; j < times->len; j++)
            seconds -= g_array_index(times, ThreadTimes, j).cpu;
    }
    if (seconds > 0 && threads->len > 0 && !process->is_partly_measured)
        elapsed_series_add_unseen(state->profile, process->threads->pdata[0],
                                  fmin(seconds, process->duration), fmin(seconds, LONGEST_SECONDS));
}

void capture_finish_waits(CaptureState *state)
{
    if (state->waits == NULL)
        return;

    g_autoptr(IdMap) labels = id_map_new();
    double blur = elapsed_series_blur(state->process);
    state->process->waits = g_array_new(FALSE, FALSE, sizeof(Wait));

    for (guint i = 0; i < state->waits->threads->len; i++) {
        const ThreadRecords *records = state->waits->threads->pdata[i];
        g_autoptr(GArray) sightings = label_sightings(state, records, labels);
        elapsed_series_add(state->profile, state->process, records->thread, records->times,
                           sightings, blur);
    }
    add_time_outside_threads(state);
}
