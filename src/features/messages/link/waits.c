#include "features/messages/link/waits.h"

#include "features/messages/link/collectives.h"

#include <math.h>

typedef struct {
    LaneId lane;
    double time;
} Arrival;

/* A partner that came after the call had ended was not needed. */
static void wait_for(Call *call, Arrival partner, WaitKind kind)
{
    if (partner.time <= call->enter || partner.time > call->leave)
        return;
    if (partner.time > call->ready || call->awaited == NO_LANE) {
        call->awaited = partner.lane;
        call->wait_kind = kind;
    }
    if (!call->is_blocked)
        call->ready = fmax(call->ready, partner.time);
}

static void attribute_message(const Trace *trace, LaneId receiver_id, const Transfer *receive)
{
    const Lane *receiver = trace_lane(trace, receiver_id);
    const Lane *sender = trace_lane(trace, receive->partner_lane);
    const Transfer *send = lane_send(sender, receive->partner);

    Arrival sent = {receive->partner_lane, lane_call(sender, send->first_call)->enter};
    wait_for(lane_call(receiver, receive->last_call), sent, WAIT_FOR_SENDER);
    if (receive->was_probed)
        wait_for(lane_call(receiver, receive->first_call), sent, WAIT_FOR_SENDER);

    Arrival posted = {receiver_id, lane_posted_time(receiver, receive)};
    if (send->last_call != NO_ID)
        wait_for(lane_call(sender, send->last_call), posted, WAIT_FOR_RECEIVER);
}

static void attribute_collective(const Trace *trace, const Collective *collective)
{
    Arrival last = {NO_LANE, -INFINITY};
    Arrival root = last;

    for (guint i = 0; i < collective->member_count; i++) {
        LaneEntry member = trace_member(trace, collective, i);
        Arrival arrival = {member.lane, collective_entry(trace, member)->enter};
        if (arrival.time > last.time)
            last = arrival;
        if (trace_collective_call(trace, member)->root == trace_lane(trace, member.lane)->address)
            root = arrival;
    }

    /* In a reduction along a tree, others than the root wait too. */
    for (guint i = 0; i < collective->member_count; i++) {
        LaneEntry member = trace_member(trace, collective, i);
        gboolean needs_root = trace_collective_call(trace, member)->pattern == PATTERN_FROM_ROOT;
        if (collective_exit(trace, member) != NULL)
            wait_for(collective_exit(trace, member), needs_root ? root : last, WAIT_FOR_GROUP);
    }
}

void waits_attribute(Trace *trace)
{
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        for (guint i = 0; i < lane->receives->len; i++) {
            if (lane_receive(lane, i)->partner != NO_ID)
                attribute_message(trace, id, lane_receive(lane, i));
        }
    }
    for (guint i = 0; i < trace->collectives->len; i++)
        attribute_collective(trace, trace_collective(trace, i));

    /* Whatever a call that never returned was waiting for, it did not come. */
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        if (lane_is_in_call(lane)) {
            Call *call = lane_call(lane, lane->calls->len - 1);
            call->ready = call->leave;
            call->awaited = NO_LANE;
        }
    }
}
