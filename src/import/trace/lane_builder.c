#include "import/trace/lane_builder.h"

typedef struct {
    Lane *lane;
    IdMap *sends;         /* By request. */
    IdMap *postings;      /* Calls, by request. */
    gboolean only_blocks; /* The open call was made for a wait, and ends with it. */
} LaneBuilder;

static Call *latest_call(const Lane *lane)
{
    return lane_call(lane, lane->calls->len - 1);
}

static void ensure_call(Lane *lane, const TraceEvent *event)
{
    if (lane_is_in_call(lane))
        return;

    /* A wait may end with one record, and the next one say what it brought. */
    if (event->kind == EVENT_RECEIVE && lane->calls->len > 0 && latest_call(lane)->is_blocked &&
        latest_call(lane)->leave == event->time)
        return;
    lane_enter(lane, event->time, event->site);
    lane_leave(lane, event->time);
}

/* A call's idle part comes first, so one that had overhead before its wait becomes two. */
static void block(LaneBuilder *builder, const TraceEvent *event)
{
    Lane *lane = builder->lane;
    builder->only_blocks = !lane_is_in_call(lane);

    if (builder->only_blocks)
        lane_enter(lane, event->time, event->site);
    else if (event->time > latest_call(lane)->enter)
        lane_enter(lane, event->time, latest_call(lane)->site);
    latest_call(lane)->is_blocked = TRUE;
}

static void wake(const LaneBuilder *builder, const TraceEvent *event)
{
    Lane *lane = builder->lane;
    if (!lane_is_in_call(lane) || !latest_call(lane)->is_blocked)
        return;

    latest_call(lane)->ready = lane->end;
    if (builder->only_blocks)
        lane_leave(lane, event->time);
}

static guint32 first_call_of(const LaneBuilder *builder, const TraceEvent *event)
{
    guint32 posting = event->has_request ? id_map_get(builder->postings, event->request) : NO_ID;
    return posting != NO_ID ? posting : builder->lane->calls->len - 1;
}

static void add_transfer(const LaneBuilder *builder, const TraceEvent *event, GArray *transfers)
{
    Transfer transfer = lane_make_transfer(builder->lane, event->peer, event->tag, event->context);
    transfer.bytes = event->bytes;
    transfer.has_size = event->has_size;
    if (event->kind == EVENT_RECEIVE)
        transfer.first_call = first_call_of(builder, event);
    g_array_append_val(transfers, transfer);
}

static void attend(const LaneBuilder *builder, const TraceEvent *event)
{
    const Lane *lane = builder->lane;
    CollectiveCall collective_call = {
        .bytes = event->bytes,
        .first_call = first_call_of(builder, event),
        .last_call = lane->calls->len - 1,
        .context = event->context,
        .sequence = NO_ID,
        .root = event->peer,
        .pattern = event->pattern,
    };

    /* One that does not block is only described when it ends. */
    guint position = lane->collective_calls->len;
    while (position > 0 &&
           lane_collective_call(lane, position - 1)->first_call > collective_call.first_call)
        position--;
    g_array_insert_val(lane->collective_calls, position, collective_call);
}

/* NULL if there is none. */
static Transfer *send_of(const LaneBuilder *builder, const TraceEvent *event)
{
    guint32 index = event->has_request && event->kind != EVENT_DEFER_SEND
                        ? id_map_get(builder->sends, event->request)
                        : builder->lane->sends->len - 1;
    return index != NO_ID ? lane_send(builder->lane, index) : NULL;
}

static void follow_send(const LaneBuilder *builder, const TraceEvent *event)
{
    Transfer *send = send_of(builder, event);
    if (send == NULL)
        return;

    if (event->kind == EVENT_DEFER_SEND)
        send->last_call = NO_ID;
    else if (event->kind == EVENT_COMPLETE_SEND)
        send->last_call = builder->lane->calls->len - 1;
    else
        send->is_cancelled = TRUE;

    if (event->has_request)
        id_map_set(builder->sends, event->request,
                   event->kind == EVENT_DEFER_SEND ? builder->lane->sends->len - 1 : NO_ID);
}

static void play_within_call(const LaneBuilder *builder, const TraceEvent *event)
{
    Lane *lane = builder->lane;
    ensure_call(lane, event);

    if (event->kind == EVENT_SEND)
        add_transfer(builder, event, lane->sends);
    else if (event->kind == EVENT_RECEIVE)
        add_transfer(builder, event, lane->receives);
    else if (event->kind == EVENT_COLLECTIVE)
        attend(builder, event);
    else if (event->kind == EVENT_POST)
        id_map_set(builder->postings, event->request, lane->calls->len - 1);
    else
        follow_send(builder, event);
}

static void play(LaneBuilder *builder, const TraceEvent *event)
{
    switch (event->kind) {
    case EVENT_PRESENT:
        break;
    case EVENT_ENTER:
        lane_enter(builder->lane, event->time, event->site);
        break;
    case EVENT_LEAVE:
        lane_leave(builder->lane, event->time);
        break;
    case EVENT_BLOCK:
        block(builder, event);
        break;
    case EVENT_WAKE:
        wake(builder, event);
        break;
    case EVENT_ENTER_REGION:
        lane_enter_region(builder->lane, event->time, event->site);
        break;
    case EVENT_LEAVE_REGION:
        lane_leave_region(builder->lane, event->time);
        break;
    default:
        play_within_call(builder, event);
    }
}

void lane_build(Lane *lane, const GArray *events, double start)
{
    g_autoptr(IdMap) sends = id_map_new();
    g_autoptr(IdMap) postings = id_map_new();
    LaneBuilder builder = {lane, sends, postings};

    for (guint i = 0; i < events->len; i++) {
        TraceEvent event = g_array_index(events, TraceEvent, i);
        event.time = lane_advance(lane, event.time - start);
        play(&builder, &event);
    }
}
