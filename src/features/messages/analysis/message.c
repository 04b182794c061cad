#include "features/messages/analysis/message.h"

#include "model/time_merge.h"

#include <math.h>

enum {
    SENDS_PER_BLOCK = 256,
};

struct Flights {
    const Tally *tally;
    GPtrArray *latest_arrivals; /* By row, an array with a time for each block of sends. */
};

static LaneEntry locate(const Trace *trace, guint32 number, gboolean is_send)
{
    LaneId low = 0;
    LaneId high = trace->lanes->len;

    while (high - low > 1) {
        LaneId middle = low + (high - low) / 2;
        const Lane *lane = trace_lane(trace, middle);
        *((is_send ? lane->first_send : lane->first_receive) <= number ? &low : &high) = middle;
    }
    const Lane *lane = trace_lane(trace, low);
    return (LaneEntry){low, number - (is_send ? lane->first_send : lane->first_receive)};
}

static void fill_sending_end(Message *message, const Trace *trace, LaneEntry entry)
{
    const Lane *lane = trace_lane(trace, entry.lane);
    const Transfer *send = lane_send(lane, entry.index);

    message->sender = entry.lane;
    message->from = lane->address;
    message->to = send->peer;
    message->tag = send->tag;
    message->bytes = send->has_size ? (double)send->bytes : NAN;
    message->sending_call = lane_call(lane, send->first_call);
    message->sent = message->sending_call->enter;
}

static guint32 waiting_call_of(const Transfer *receive)
{
    return receive->was_probed ? receive->first_call : receive->last_call;
}

static void fill_receiving_end(Message *message, const Trace *trace, LaneEntry entry)
{
    const Lane *lane = trace_lane(trace, entry.lane);
    const Transfer *receive = lane_receive(lane, entry.index);
    const Call *waiting = lane_call(lane, waiting_call_of(receive));

    message->receiver = entry.lane;
    message->from = receive->peer;
    message->to = lane->address;
    message->tag = receive->tag;
    message->bytes = receive->has_size ? (double)receive->bytes : NAN;
    message->receiving_call = lane_call(lane, receive->last_call);
    message->received = message->receiving_call->leave;
    if (receive->partner != NO_ID)
        message->receiver_waited =
            CLAMP(message->sent - waiting->enter, 0, call_idle_seconds(waiting));
}

/* A send that was over before its receive was posted did not need it. */
static double wait_of_sender(const Trace *trace, const Lane *sender, const Transfer *send)
{
    if (send->last_call == NO_ID)
        return 0;

    const Lane *receiver = trace_lane(trace, send->partner_lane);
    const Call *waiting = lane_call(sender, send->last_call);
    double posted = lane_posted_time(receiver, lane_receive(receiver, send->partner));
    if (posted > waiting->leave)
        return 0;
    return CLAMP(posted - waiting->enter, 0, call_idle_seconds(waiting));
}

Message message_of(const Trace *trace, MessageId id)
{
    Message message = {
        NO_ID, NO_ID, .sent = NAN, .received = NAN, .receiver_waited = NAN, .sender_waited = NAN};
    if (id >= trace->send_count) {
        fill_receiving_end(&message, trace, locate(trace, id - trace->send_count, FALSE));
        return message;
    }

    LaneEntry entry = locate(trace, id, TRUE);
    const Transfer *send = lane_send(trace_lane(trace, entry.lane), entry.index);
    fill_sending_end(&message, trace, entry);
    if (send->partner != NO_ID) {
        fill_receiving_end(&message, trace, (LaneEntry){send->partner_lane, send->partner});
        message.sender_waited = wait_of_sender(trace, trace_lane(trace, entry.lane), send);
    }
    return message;
}

static MessageId find_late_send(const Trace *trace, const Lane *lane, guint32 call_index)
{
    const Call *call = lane_call(lane, call_index);
    MessageId latest = NO_ID;
    double latest_time = -INFINITY;

    for (guint i = 0; i < lane->receives->len; i++) {
        const Transfer *receive = lane_receive(lane, i);
        if (waiting_call_of(receive) != call_index || receive->partner_lane != call->awaited ||
            trace_departure_of(trace, receive) <= latest_time)
            continue;
        latest = message_id_of_send(trace_lane(trace, call->awaited), receive->partner);
        latest_time = trace_departure_of(trace, receive);
    }
    return latest;
}

/* Of several to one receiver, the last was usually taken last. */
static MessageId find_send_to_late_receiver(const Lane *lane, guint32 call_index)
{
    for (guint i = lane->sends->len; i-- > 0;) {
        const Transfer *send = lane_send(lane, i);
        if (send->last_call == call_index &&
            send->partner_lane == lane_call(lane, call_index)->awaited)
            return message_id_of_send(lane, i);
    }
    return NO_ID;
}

MessageId message_awaited_by(const Trace *trace, LaneEntry call)
{
    const Lane *lane = trace_lane(trace, call.lane);
    switch (lane_call(lane, call.index)->wait_kind) {
    case WAIT_FOR_SENDER:
        return find_late_send(trace, lane, call.index);
    case WAIT_FOR_RECEIVER:
        return find_send_to_late_receiver(lane, call.index);
    default:
        return NO_ID;
    }
}

/* Even sources are a lane's sends, and odd ones its receives. */
static double time_of_entry(const Trace *trace, guint32 source, guint index)
{
    const Lane *lane = trace_lane(trace, source / 2);
    if (source % 2 == 0)
        return index < lane->sends->len ? lane_sent_time(lane, index) : INFINITY;
    return index < lane->receives->len ? lane_received_time(lane, index) : INFINITY;
}

/* NO_ID if it is not to be listed there. */
static MessageId message_to_list(const Tally *tally, guint32 source, guint index)
{
    const Lane *lane = trace_lane(tally->trace, source / 2);
    const Transfer *transfer = source % 2 == 0 ? lane_send(lane, index) : lane_receive(lane, index);
    if (!tally_keeps(tally, source / 2) && !tally_keeps(tally, transfer->partner_lane))
        return NO_ID;

    if (source % 2 == 0)
        return message_id_of_send(lane, index);
    if (transfer->partner == NO_ID)
        return message_id_of_receive(tally->trace, lane, index);
    if (trace_departure_of(tally->trace, transfer) >= tally->from)
        return NO_ID;
    return message_id_of_send(trace_lane(tally->trace, transfer->partner_lane), transfer->partner);
}

GArray *messages_list(const Tally *tally, guint most)
{
    const Trace *trace = tally->trace;
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(MessageId));
    g_autofree guint *next = g_new(guint, 2 * trace->lanes->len);
    g_autoptr(TimeMerge) merge = time_merge_new();

    for (guint32 source = 0; source < 2 * trace->lanes->len; source++) {
        const Lane *lane = trace_lane(trace, source / 2);
        next[source] =
            (source % 2 == 0 ? lane_sends_before : lane_receives_before)(lane, tally->from);
        time_merge_add(merge, source, time_of_entry(trace, source, next[source]));
    }
    for (TimeMergeHead head;
         messages->len < most && time_merge_peek(merge, &head) && head.time <= tally->to;) {
        MessageId id = message_to_list(tally, head.source, next[head.source]++);
        if (id != NO_ID)
            g_array_append_val(messages, id);
        time_merge_advance(merge, time_of_entry(trace, head.source, next[head.source]));
    }
    return messages;
}

static double arrival_of(const Trace *trace, const Lane *lane, guint index)
{
    const Transfer *send = lane_send(lane, index);
    return send->partner != NO_ID ? trace_arrival_of(trace, send) : -INFINITY;
}

Flights *flights_new(const Tally *tally)
{
    Flights flights = {tally, g_ptr_array_new_with_free_func(g_free)};

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        double *latest = g_new0(double, lane->sends->len / SENDS_PER_BLOCK + 1);
        for (guint i = 0; i < lane->sends->len; i++) {
            double arrival = arrival_of(tally->trace, lane, i);
            latest[i / SENDS_PER_BLOCK] = MAX(latest[i / SENDS_PER_BLOCK], arrival);
        }
        g_ptr_array_add(flights.latest_arrivals, latest);
    }
    return g_memdup2(&flights, sizeof flights);
}

void flights_free(Flights *flights)
{
    g_ptr_array_unref(flights->latest_arrivals);
    g_free(flights);
}

void flights_at(const Flights *flights, double time, guint most, GArray *messages)
{
    const Tally *tally = flights->tally;
    guint limit = messages->len + most;

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        const double *latest = g_ptr_array_index(flights->latest_arrivals, row);
        guint end = lane_sends_before(lane, time);

        for (guint i = 0; i < end && messages->len < limit; i++) {
            MessageId id = message_id_of_send(lane, i);
            if (latest[i / SENDS_PER_BLOCK] < time)
                i += SENDS_PER_BLOCK - 1;
            else if (arrival_of(tally->trace, lane, i) >= time)
                g_array_append_val(messages, id);
        }
    }
}
