#include "analysis/trace/gatherings.h"

#include "model/order.h"

const Call *gathering_entry(const Trace *trace, LaneEntry member)
{
    return lane_call(trace_lane(trace, member.lane), trace_attendance(trace, member)->first_call);
}

Call *gathering_exit(const Trace *trace, LaneEntry member)
{
    guint32 call = trace_attendance(trace, member)->last_call;
    return call != NO_ID ? lane_call(trace_lane(trace, member.lane), call) : NULL;
}

gboolean gathering_is_barrier(const Trace *trace, const Gathering *gathering)
{
    for (guint i = 0; i < gathering->member_count; i++) {
        if (trace_attendance(trace, trace_member(trace, gathering, i))->pattern != PATTERN_BARRIER)
            return FALSE;
    }
    return gathering->member_count > 1;
}

static int compare_entries(gconstpointer a, gconstpointer b, gpointer trace)
{
    return ORDER_ASCENDING(gathering_entry(trace, *(const LaneEntry *)a)->enter,
                           gathering_entry(trace, *(const LaneEntry *)b)->enter);
}

/* Threads may take turns with a communicator, so the count is the process's. Returns the lane after
 * the process's last. */
static LaneId number_attendances(Trace *trace, LaneId first)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    g_autoptr(IdMap) latest = id_map_new();
    const Process *process = trace_lane(trace, first)->process;

    LaneId id = first;
    for (; id < trace->lanes->len && trace_lane(trace, id)->process == process; id++) {
        for (guint i = 0; i < trace_lane(trace, id)->attendances->len; i++)
            g_array_append_vals(entries, &(LaneEntry){id, i}, 1);
    }
    if (id - first > 1)
        g_array_sort_with_data(entries, compare_entries, trace);

    for (guint i = 0; i < entries->len; i++) {
        LaneEntry entry = g_array_index(entries, LaneEntry, i);
        Attendance *attendance = lane_attendance(trace_lane(trace, entry.lane), entry.index);
        if (attendance->sequence == NO_ID)
            attendance->sequence = id_map_get(latest, attendance->context) + 1;
        id_map_set(latest, attendance->context, attendance->sequence);
    }
    return id;
}

/* Returns the gathering of every attendance, lane by lane. */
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
        for (guint i = 0; i < lane->attendances->len; i++) {
            const Attendance *attendance = lane_attendance(lane, i);
            guint64 key = id_pair(attendance->context, attendance->sequence);
            guint32 gathering = id_map_get(ids, key);
            if (gathering == NO_ID) {
                gathering = trace->gatherings->len;
                id_map_set(ids, key, gathering);
                g_array_append_vals(trace->gatherings, &(Gathering){0}, 1);
            }
            g_array_index(trace->gatherings, Gathering, gathering).member_count++;
            g_array_append_val(memberships, gathering);
        }
    }
    return memberships;
}

void gatherings_find(Trace *trace)
{
    for (LaneId id = 0; id < trace->lanes->len;)
        id = number_attendances(trace, id);

    g_autoptr(GArray) memberships = count_members(trace);
    guint32 first_member = 0;
    for (guint i = 0; i < trace->gatherings->len; i++) {
        Gathering *gathering = &g_array_index(trace->gatherings, Gathering, i);
        guint32 count = gathering->member_count;
        *gathering = (Gathering){first_member, 0};
        first_member += count;
    }

    g_array_set_size(trace->members, memberships->len);
    guint next = 0;
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        for (guint i = 0; i < trace_lane(trace, id)->attendances->len; i++) {
            Gathering *gathering = &g_array_index(trace->gatherings, Gathering,
                                                  g_array_index(memberships, guint32, next++));
            guint position = gathering->first_member + gathering->member_count++;
            g_array_index(trace->members, LaneEntry, position) = (LaneEntry){id, i};
        }
    }
}
