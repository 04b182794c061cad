#include "features/messages/link/matching.h"

#include "model/order.h"

#include <glib/gi18n.h>

enum {
    /* How many unmatched sends a receive from an unknown source looks through. */
    LONGEST_SEARCH = 256,
};

/* The sends to one process. Those of a channel are chained in order, from a slot of a hash table.
 */
typedef struct {
    Trace *trace;
    const GArray *sends;
    guint32 *slots;   /* Any send of the channel, plus one. */
    guint32 *fronts;  /* By slot: its first send that is still unmatched. */
    guint32 *follows; /* By send. */
    gsize slot_mask;
} Mailbox;

static LaneEntry entry_at(const GArray *entries, guint index)
{
    return g_array_index(entries, LaneEntry, index);
}

static Transfer *send_at(const Trace *trace, LaneEntry entry)
{
    return lane_send(trace_lane(trace, entry.lane), entry.index);
}

static Transfer *receive_at(const Trace *trace, LaneEntry entry)
{
    return lane_receive(trace_lane(trace, entry.lane), entry.index);
}

static gsize find_slot(const Mailbox *mailbox, Address source, const Transfer *transfer)
{
    static const guint64 mixer = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 hash = id_pair(source, transfer->context) * mixer;
    hash = ((hash ^ hash >> 32) + (guint32)transfer->tag) * mixer;

    for (gsize slot = hash >> 32;; slot++) {
        slot &= mailbox->slot_mask;
        if (mailbox->slots[slot] == 0)
            return slot;

        LaneEntry entry = entry_at(mailbox->sends, mailbox->slots[slot] - 1);
        const Transfer *send = send_at(mailbox->trace, entry);
        if (send->tag == transfer->tag && send->context == transfer->context &&
            trace_lane(mailbox->trace, entry.lane)->address == source)
            return slot;
    }
}

static void fill_mailbox(Mailbox *mailbox)
{
    for (guint i = mailbox->sends->len; i-- > 0;) {
        LaneEntry entry = entry_at(mailbox->sends, i);
        gsize slot = find_slot(mailbox, trace_lane(mailbox->trace, entry.lane)->address,
                               send_at(mailbox->trace, entry));
        mailbox->follows[i] = mailbox->slots[slot] != 0 ? mailbox->fronts[slot] : NO_ID;
        mailbox->slots[slot] = i + 1;
        mailbox->fronts[slot] = i;
    }
}

static void pair(const Trace *trace, LaneEntry sent, LaneEntry received)
{
    Transfer *send = send_at(trace, sent);
    Transfer *receive = receive_at(trace, received);

    send->partner_lane = received.lane;
    send->partner = received.index;
    receive->partner_lane = sent.lane;
    receive->partner = sent.index;
    receive->peer = trace_lane(trace, sent.lane)->address;
    receive->tag = send->tag;
}

/* Some formats know the size at one end only. A receive's is the one that was really moved. */
static void share_size(const Trace *trace, Transfer *receive)
{
    Transfer *send = lane_send(trace_lane(trace, receive->partner_lane), receive->partner);
    send->bytes = receive->bytes = receive->has_size ? receive->bytes : send->bytes;
    send->has_size = receive->has_size = send->has_size || receive->has_size;
}

static gboolean take_from_channel(Mailbox *mailbox, LaneEntry received)
{
    const Transfer *receive = receive_at(mailbox->trace, received);
    gsize slot = find_slot(mailbox, receive->peer, receive);
    guint32 front = mailbox->slots[slot] != 0 ? mailbox->fronts[slot] : NO_ID;
    if (front == NO_ID)
        return FALSE;

    pair(mailbox->trace, entry_at(mailbox->sends, front), received);
    mailbox->fronts[slot] = mailbox->follows[front];
    return TRUE;
}

static double run_time_of_first_call(const Lane *lane, const Transfer *transfer)
{
    return lane->process->start + lane_call(lane, transfer->first_call)->enter;
}

static int compare_sends(gconstpointer first, gconstpointer second, gpointer trace)
{
    const LaneEntry *a = first;
    const LaneEntry *b = second;
    return ORDER_ASCENDING(run_time_of_first_call(trace_lane(trace, a->lane), send_at(trace, *a)),
                           run_time_of_first_call(trace_lane(trace, b->lane), send_at(trace, *b)));
}

static int compare_receives(gconstpointer first, gconstpointer second, gpointer trace)
{
    const LaneEntry *a = first;
    const LaneEntry *b = second;
    if (a->lane == b->lane)
        return ORDER_ASCENDING(receive_at(trace, *a)->first_call,
                               receive_at(trace, *b)->first_call);
    return ORDER_ASCENDING(
        run_time_of_first_call(trace_lane(trace, a->lane), receive_at(trace, *a)),
        run_time_of_first_call(trace_lane(trace, b->lane), receive_at(trace, *b)));
}

/* Some traces record a receive's wildcards, and not what it got. It takes the earliest that fits.
 */
static void match_wildcards(Trace *trace, GArray *sends, const GArray *receives)
{
    g_array_sort_with_data(sends, compare_sends, trace);
    guint first_free = 0;

    for (guint r = 0; r < receives->len; r++) {
        const Transfer *receive = receive_at(trace, entry_at(receives, r));
        while (first_free < sends->len &&
               send_at(trace, entry_at(sends, first_free))->partner != NO_ID)
            first_free++;

        for (guint s = first_free; s < MIN(sends->len, first_free + LONGEST_SEARCH); s++) {
            const Transfer *send = send_at(trace, entry_at(sends, s));
            Address source = trace_lane(trace, entry_at(sends, s).lane)->address;
            if (send->partner == NO_ID && send->context == receive->context &&
                (receive->peer == NO_ADDRESS || receive->peer == source) &&
                (receive->tag == ANY_TAG || receive->tag == send->tag)) {
                pair(trace, entry_at(sends, s), entry_at(receives, r));
                break;
            }
        }
    }
}

/* The process's lanes follow each other from `first` on. */
static GArray *list_receives_as_posted(Trace *trace, LaneId first)
{
    GArray *receives = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    gboolean is_sorted = TRUE;

    for (LaneId id = first; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        if (lane->process != trace_lane(trace, first)->process)
            break;
        for (guint i = 0; i < lane->receives->len; i++) {
            LaneEntry entry = {id, i};
            is_sorted = is_sorted && id == first &&
                        (i == 0 || lane_receive(lane, i - 1)->first_call <=
                                       lane_receive(lane, i)->first_call);
            g_array_append_val(receives, entry);
        }
    }
    if (!is_sorted)
        g_array_sort_with_data(receives, compare_receives, trace);
    return receives;
}

static void unpair(Transfer *transfer)
{
    transfer->partner = NO_ID;
    transfer->partner_lane = NO_ID;
}

/* The wildcards got what was left, which tells their channels. Within a channel, though, messages
 * go to the receives in the order of posting. */
static void restore_order(Mailbox *mailbox, const GArray *receives)
{
    for (guint i = 0; i < mailbox->sends->len; i++)
        unpair(send_at(mailbox->trace, entry_at(mailbox->sends, i)));
    memset(mailbox->slots, 0, (mailbox->slot_mask + 1) * sizeof *mailbox->slots);
    fill_mailbox(mailbox);

    for (guint i = 0; i < receives->len; i++) {
        Transfer *receive = receive_at(mailbox->trace, entry_at(receives, i));
        if (receive->partner != NO_ID) {
            unpair(receive);
            take_from_channel(mailbox, entry_at(receives, i));
        }
    }
}

static void match_process(Trace *trace, LaneId first, GArray *sends)
{
    gsize slot_count = (gsize)2 << g_bit_storage(sends->len);
    g_autofree guint32 *slots = g_new0(guint32, slot_count);
    g_autofree guint32 *fronts = g_new(guint32, slot_count);
    g_autofree guint32 *follows = g_new(guint32, sends->len);
    Mailbox mailbox = {trace, sends, slots, fronts, follows, slot_count - 1};
    fill_mailbox(&mailbox);

    g_autoptr(GArray) receives = list_receives_as_posted(trace, first);
    g_autoptr(GArray) wildcards = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    for (guint i = 0; i < receives->len; i++) {
        LaneEntry entry = entry_at(receives, i);
        const Transfer *receive = receive_at(trace, entry);
        if (!take_from_channel(&mailbox, entry) &&
            (receive->peer == NO_ADDRESS || receive->tag == ANY_TAG))
            g_array_append_val(wildcards, entry);
    }
    if (wildcards->len > 0) {
        match_wildcards(trace, sends, wildcards);
        restore_order(&mailbox, receives);
    }
    for (guint i = 0; i < receives->len; i++) {
        Transfer *receive = receive_at(trace, entry_at(receives, i));
        if (receive->partner != NO_ID)
            share_size(trace, receive);
    }
}

/* An array of sends for the first lane of each process. TRUE if any process has several lanes. */
static gboolean deliver_sends(const Trace *trace, GArray **sends_by_lane)
{
    g_autoptr(IdMap) first_lanes = id_map_new();
    gboolean has_threads = FALSE;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        if (id > 0 && trace_lane(trace, id - 1)->process == lane->process) {
            has_threads = TRUE;
            continue;
        }
        id_map_set(first_lanes, id_pair(lane->job, lane->address), id);
        sends_by_lane[id] = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    }
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        for (guint i = 0; i < lane->sends->len; i++) {
            LaneId target = id_map_get(first_lanes, id_pair(lane->job, lane_send(lane, i)->peer));
            if (target != NO_ID)
                g_array_append_vals(sends_by_lane[target], &(LaneEntry){id, i}, 1);
        }
    }
    return has_threads;
}

static guint count_unmatched(const GArray *transfers)
{
    guint count = 0;
    for (guint i = 0; i < transfers->len; i++)
        count += g_array_index(transfers, Transfer, i).partner == NO_ID;
    return count;
}

static void warn_of_unmatched(Profile *profile)
{
    guint sends = 0;
    guint receives = 0;
    for (LaneId id = 0; id < profile->trace->lanes->len; id++) {
        sends += count_unmatched(trace_lane(profile->trace, id)->sends);
        receives += count_unmatched(trace_lane(profile->trace, id)->receives);
    }

    if (sends > 0)
        profile_warn(profile, "unmatched-sends",
                     ngettext("%u message was sent but never received, as far as the trace shows",
                              "%u messages were sent but never received, as far as the trace shows",
                              sends),
                     sends);
    if (receives > 0)
        profile_warn(profile, "unmatched-receives",
                     ngettext("%u message was received whose send is not in the trace",
                              "%u messages were received whose sends are not in the trace",
                              receives),
                     receives);
}

void matching_pair_transfers(Profile *profile)
{
    Trace *trace = profile->trace;
    g_autofree GArray **sends_by_lane = g_new0(GArray *, trace->lanes->len);
    gboolean has_threads = deliver_sends(trace, sends_by_lane);

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        g_autoptr(GArray) sends = sends_by_lane[id];
        if (sends == NULL)
            continue;
        if (has_threads)
            g_array_sort_with_data(sends, compare_sends, trace);
        match_process(trace, id, sends);
    }
    warn_of_unmatched(profile);
}
