#include "features/messages/link/collectives.h"

#include "model/order.h"

const Call *collective_entry(const Trace *trace, LaneEntry member)
{
    return lane_call(trace_lane(trace, member.lane),
                     trace_collective_call(trace, member)->first_call);
}

Call *collective_exit(const Trace *trace, LaneEntry member)
{
    guint32 call = trace_collective_call(trace, member)->last_call;
    return call != NO_ID ? lane_call(trace_lane(trace, member.lane), call) : NULL;
}

gboolean collective_is_barrier(const Trace *trace, const Collective *collective)
{
    for (guint i = 0; i < collective->member_count; i++) {
        if (trace_collective_call(trace, trace_member(trace, collective, i))->pattern !=
            PATTERN_BARRIER)
            return FALSE;
    }
    return collective->member_count > 1;
}

static int compare_entries(gconstpointer a, gconstpointer b, gpointer trace)
{
    return ORDER_ASCENDING(collective_entry(trace, *(const LaneEntry *)a)->enter,
                           collective_entry(trace, *(const LaneEntry *)b)->enter);
}

/* Threads may take turns with a communicator, so the count is the process's. Returns the lane after
 * the process's last. */
static LaneId number_collective_calls(Trace *trace, LaneId first)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    g_autoptr(IdMap) latest = id_map_new();
    const Process *process = trace_lane(trace, first)->process;

    LaneId id = first;
    for (; id < trace->lanes->len && trace_lane(trace, id)->process == process; id++) {
        for (guint i = 0; i < trace_lane(trace, id)->collective_calls->len; i++)
            g_array_append_vals(entries, &(LaneEntry){id, i}, 1);
    }
    if (id - first > 1)
        g_array_sort_with_data(entries, compare_entries, trace);

    for (guint i = 0; i < entries->len; i++) {
        LaneEntry entry = g_array_index(entries, LaneEntry, i);
        CollectiveCall *collective_call =
            lane_collective_call(trace_lane(trace, entry.lane), entry.index);
        if (collective_call->sequence == NO_ID)
            collective_call->sequence = id_map_get(latest, collective_call->context) + 1;
        id_map_set(latest, collective_call->context, collective_call->sequence);
    }
    return id;
}

/* Returns the collective of every collective call, lane by lane. */
static GArray *count_members(Trace *trace)
{
    GArray *memberships = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(IdMap) ids = NULL;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        if (id == 0 || trace_lane(trace, id - 1)->job != lane->job) {
            g_clear_pointer(&ids, id_map_free);
            ids = id_map_new();
        }
        for (guint i = 0; i < lane->collective_calls->len; i++) {
            const CollectiveCall *collective_call = lane_collective_call(lane, i);
            guint64 key = id_pair(collective_call->context, collective_call->sequence);
            guint32 collective = id_map_get(ids, key);
            if (collective == NO_ID) {
                collective = trace->collectives->len;
                id_map_set(ids, key, collective);
                g_array_append_vals(trace->collectives, &(Collective){0}, 1);
            }
            g_array_index(trace->collectives, Collective, collective).member_count++;
            g_array_append_val(memberships, collective);
        }
    }
    return memberships;
}

void collectives_find(Trace *trace)
{
    for (LaneId id = 0; id < trace->lanes->len;)
        id = number_collective_calls(trace, id);

    g_autoptr(GArray) memberships = count_members(trace);
    guint32 first_member = 0;
    for (guint i = 0; i < trace->collectives->len; i++) {
        Collective *collective = &g_array_index(trace->collectives, Collective, i);
        guint32 count = collective->member_count;
        *collective = (Collective){first_member, 0};
        first_member += count;
    }

    g_array_set_size(trace->members, memberships->len);
    guint next = 0;
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        for (guint i = 0; i < trace_lane(trace, id)->collective_calls->len; i++) {
            Collective *collective = &g_array_index(trace->collectives, Collective,
                                                    g_array_index(memberships, guint32, next++));
            guint position = collective->first_member + collective->member_count++;
            g_array_index(trace->members, LaneEntry, position) = (LaneEntry){id, i};
        }
    }
}
