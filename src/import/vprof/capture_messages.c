#include "import/vprof/capture_messages.h"

#include "format/format.h"
#include "format/messages.h"

G_STATIC_ASSERT((int)CAPTURE_PATTERN_BARRIER == (int)PATTERN_BARRIER);
G_STATIC_ASSERT((int)CAPTURE_PATTERN_FROM_ROOT == (int)PATTERN_FROM_ROOT);
G_STATIC_ASSERT((int)CAPTURE_PATTERN_TO_ROOT == (int)PATTERN_TO_ROOT);

typedef struct {
    Trace *trace;
    Lane *lane;
    GArray *sites;
    guint64 boot_nanoseconds; /* Of the latest note. */
    guint32 contexts[CAPTURE_CONTEXT_SLOTS];
    gboolean has_probed;
    Transfer probed;
} Stream;

/* Of the program that is running in the process. */
typedef struct CaptureCalls {
    GHashTable *streams; /* By number. */
    guint32 world_size;
} CaptureCalls;

static void stream_free(gpointer data)
{
    Stream *stream = data;
    g_array_unref(stream->sites);
    g_free(stream);
}

static void calls_free(CaptureCalls *calls)
{
    g_hash_table_unref(calls->streams);
    g_free(calls);
}

static CaptureCalls *calls_of(CaptureState *state)
{
    if (state->calls == NULL) {
        state->calls = g_new0(CaptureCalls, 1);
        state->free_calls = calls_free;
        state->calls->streams = g_hash_table_new_full(NULL, NULL, NULL, stream_free);
    }
    return state->calls;
}

static void place_in_job(gpointer number, gpointer stream, gpointer state)
{
    Lane *lane = ((Stream *)stream)->lane;
    lane->address = lane->process->rank;
    lane->job = calls_of(state)->world_size;
}

gboolean capture_calls_read_rank(CaptureState *state, Fields *fields)
{
    guint32 rank = fields_number32(fields);
    guint32 size = fields_number32(fields);
    if (fields->failed || rank >= size || size > G_MAXINT32 || calls_of(state)->world_size != 0)
        return FALSE;

    state->process->rank = (int)rank;
    calls_of(state)->world_size = size;
    g_hash_table_foreach(calls_of(state)->streams, place_in_job, state);
    return TRUE;
}

/* NULL if there are too many. */
static Stream *open_stream(CaptureState *state, guint32 number, guint32 tid)
{
    Stream *stream = g_hash_table_lookup(calls_of(state)->streams, GUINT_TO_POINTER(number));
    if (stream != NULL)
        return stream;

    Trace *trace = state->profile->trace;
    Lane *lane = trace_add_lane(trace, state->process, NO_ADDRESS, tid);
    if (lane == NULL)
        return NULL;

    stream = g_new(Stream, 1);
    *stream = (Stream){trace, lane, g_array_new(FALSE, FALSE, sizeof(TraceSiteId))};
    place_in_job(NULL, stream, state);
    g_hash_table_insert(calls_of(state)->streams, GUINT_TO_POINTER(number), stream);
    return stream;
}

gboolean capture_calls_read_site(CaptureState *state, Fields *fields)
{
    guint32 number = fields_number32(fields);
    guint32 tid = fields_number32(fields);
    guint64 file_frame = fields_number(fields);
    g_autofree char *name = fields_text(fields);
    StackId stack = capture_state_stack(state, file_frame);
    if (fields->failed || (stack == NO_ID && file_frame != CAPTURE_NO_FRAME))
        return FALSE;

    Stream *stream = open_stream(state, number, tid);
    if (stream == NULL)
        return FALSE;

    FrameId frame = stack != NO_ID ? code_stack(state->profile->code, stack)->frame : NO_ID;
    TraceSiteId site = trace_add_site(stream->trace, &(TraceSite){name, FALSE, frame, NO_ID});
    g_array_append_val(stream->sites, site);
    return TRUE;
}

static double pass_time(Stream *stream, guint64 nanoseconds)
{
    stream->boot_nanoseconds += nanoseconds;
    guint64 start = stream->lane->process->key.start_since_boot * 1000;
    return (double)(gint64)(stream->boot_nanoseconds - start) / 1e9;
}

static gboolean read_enter(Stream *stream, guint64 site, Fields *fields)
{
    double time = pass_time(stream, fields_number(fields));
    if (fields->failed || site >= stream->sites->len)
        return FALSE;
    lane_enter(stream->lane, time, g_array_index(stream->sites, TraceSiteId, site));
    return TRUE;
}

static gboolean read_context(Stream *stream, guint64 slot, Fields *fields)
{
    guint64 key = fields_number(fields);
    if (slot < CAPTURE_CONTEXT_SLOTS)
        stream->contexts[slot] = trace_add_context(stream->trace, key);
    return slot < CAPTURE_CONTEXT_SLOTS;
}

static gboolean read_outcome(const Lane *lane, guint64 outcome, Fields *fields)
{
    const GArray *opened =
        outcome == CAPTURE_COLLECTIVE_COMPLETED ? lane->collective_calls : lane->sends;
    guint64 age = fields_number(fields);
    if (fields->failed || age >= opened->len)
        return FALSE;

    guint index = opened->len - 1 - age;
    if (outcome == CAPTURE_COLLECTIVE_COMPLETED)
        lane_collective_call(lane, index)->last_call = lane->calls->len - 1;
    else if (outcome == CAPTURE_SEND_COMPLETED)
        lane_send(lane, index)->last_call = lane->calls->len - 1;
    else
        lane_send(lane, index)->is_cancelled = TRUE;
    return TRUE;
}

static gboolean add_receive(Stream *stream, Transfer receive, guint64 calls_since_posting)
{
    if (calls_since_posting > receive.last_call)
        return FALSE;
    receive.first_call -= calls_since_posting;

    const Transfer *probed = &stream->probed;
    if (stream->has_probed && probed->peer == receive.peer && probed->tag == receive.tag &&
        probed->context == receive.context && probed->first_call < receive.first_call) {
        receive.first_call = probed->first_call;
        receive.was_probed = TRUE;
        stream->has_probed = FALSE;
    }
    g_array_append_val(stream->lane->receives, receive);
    return TRUE;
}

/* These four kinds have the same fields. For a collective operation the tag is its pattern. */
static gboolean read_envelope(Stream *stream, CaptureNote kind, guint64 value, Fields *fields)
{
    Lane *lane = stream->lane;
    guint64 slot = value >> 1;
    Address peer = fields_optional(fields);
    guint32 tag = fields_number32(fields);
    guint64 bytes = fields_number(fields);
    guint64 age = kind == CAPTURE_NOTE_RECEIVE ? fields_number(fields) : 0;
    if (fields->failed || slot >= CAPTURE_CONTEXT_SLOTS)
        return FALSE;

    Transfer transfer = lane_make_transfer(lane, peer, (gint32)tag, stream->contexts[slot]);
    transfer.bytes = bytes;
    transfer.has_size = kind != CAPTURE_NOTE_RECEIVE || !(value & 1);
    if (kind == CAPTURE_NOTE_RECEIVE)
        return add_receive(stream, transfer, age);

    if (value & 1)
        transfer.last_call = NO_ID;
    if (kind == CAPTURE_NOTE_SEND) {
        g_array_append_val(lane->sends, transfer);
    } else if (kind == CAPTURE_NOTE_PROBE) {
        stream->probed = transfer;
        stream->has_probed = TRUE;
    } else {
        CollectiveCall collective_call = {bytes,
                                          transfer.first_call,
                                          transfer.last_call,
                                          transfer.context,
                                          NO_ID,
                                          peer,
                                          tag < PATTERN_COUNT ? tag : PATTERN_LOOSE};
        g_array_append_val(lane->collective_calls, collective_call);
    }
    return TRUE;
}

static gboolean read_note(Stream *stream, Fields *fields)
{
    guint64 head = fields_number(fields);
    CaptureNote kind = head % (1 << CAPTURE_NOTE_BITS);
    guint64 value = head >> CAPTURE_NOTE_BITS;
    if (fields->failed || (kind != CAPTURE_NOTE_ENTER && !lane_is_in_call(stream->lane)))
        return FALSE;

    switch (kind) {
    case CAPTURE_NOTE_ENTER:
        return read_enter(stream, value, fields);
    case CAPTURE_NOTE_LEAVE:
        lane_leave(stream->lane, pass_time(stream, value));
        return TRUE;
    case CAPTURE_NOTE_CONTEXT:
        return read_context(stream, value, fields);
    case CAPTURE_NOTE_OUTCOME:
        return read_outcome(stream->lane, value, fields);
    default:
        return read_envelope(stream, kind, value, fields);
    }
}

gboolean capture_calls_read_notes(CaptureState *state, Fields *fields)
{
    guint32 number = fields_number32(fields);
    Stream *stream = g_hash_table_lookup(calls_of(state)->streams, GUINT_TO_POINTER(number));
    if (stream == NULL)
        return FALSE;

    if (stream->trace->ignores_calls)
        return TRUE;

    while (fields_remain(fields)) {
        if (!read_note(stream, fields))
            return FALSE;
    }
    process_note_time(state->process, stream->lane->end);
    return !fields->failed;
}
