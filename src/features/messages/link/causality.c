#include "features/messages/link/causality.h"

#include "features/messages/link/collectives.h"
#include "model/order.h"

#include <math.h>

/* A barrier that a call leaves. */
typedef struct {
    guint32 call;
    guint32 collective;
} Exit;

/* How far a lane has been replayed. The start of the call at `call` is final already. */
typedef struct {
    guint call;
    guint receive;
    guint exit;
    guint mark;
    GArray *exits;
    double earliest_leave;
    gboolean is_waiting;
} Progress;

typedef struct {
    guint entered; /* How many members are known to have. */
    double latest_entry;
} Meeting;

typedef struct {
    Trace *trace;
    Progress *progress;
    Meeting *meetings;
    GArray *goals; /* A stack of LaneEntries: each lane is to get as far as entering that call. */
} Replay;

static gboolean is_broken(const Trace *trace)
{
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        for (guint i = 0; i < lane->receives->len; i++) {
            const Transfer *receive = lane_receive(lane, i);
            if (receive->partner != NO_ID &&
                trace_departure_of(trace, receive) > lane_received_time(lane, i))
                return TRUE;
        }
    }
    for (guint i = 0; i < trace->collectives->len; i++) {
        const Collective *collective = trace_collective(trace, i);
        double latest_entry = -INFINITY;
        double earliest_exit = INFINITY;
        for (guint m = 0; m < collective->member_count; m++) {
            LaneEntry member = trace_member(trace, collective, m);
            const Call *exit = collective_exit(trace, member);
            latest_entry = fmax(latest_entry, collective_entry(trace, member)->enter);
            if (exit != NULL && !exit->is_unfinished)
                earliest_exit = fmin(earliest_exit, exit->leave);
        }
        if (latest_entry > earliest_exit && collective_is_barrier(trace, collective))
            return TRUE;
    }
    return FALSE;
}

static int compare_exits(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const Exit *)first)->call, ((const Exit *)second)->call);
}

static void list_exits(const Replay *replay)
{
    const Trace *trace = replay->trace;

    for (guint i = 0; i < trace->collectives->len; i++) {
        const Collective *collective = trace_collective(trace, i);
        guint count = collective_is_barrier(trace, collective) ? collective->member_count : 0;
        replay->meetings[i].latest_entry = -INFINITY;
        for (guint m = 0; m < count; m++) {
            LaneEntry member = trace_member(trace, collective, m);
            Exit exit = {trace_collective_call(trace, member)->last_call, i};
            if (exit.call != NO_ID && !collective_exit(trace, member)->is_unfinished)
                g_array_append_val(replay->progress[member.lane].exits, exit);
        }
    }
    for (LaneId id = 0; id < trace->lanes->len; id++)
        g_array_sort(replay->progress[id].exits, compare_exits);
}

/* FALSE if that lane has to go first. One that is itself waiting for us closes a circle, which only
 * a damaged trace has; its time is then taken as it stands. */
static gboolean await(const Replay *replay, LaneEntry call, double *latest)
{
    Progress *other = &replay->progress[call.lane];
    if (other->call < call.index && !other->is_waiting) {
        other->is_waiting = TRUE;
        g_array_append_val(replay->goals, call);
        return FALSE;
    }
    if (other->call >= call.index)
        *latest = fmax(*latest, lane_call(trace_lane(replay->trace, call.lane), call.index)->enter);
    return TRUE;
}

static gboolean await_senders(const Replay *replay, const Lane *lane, Progress *progress)
{
    for (; progress->receive < lane->receives->len; progress->receive++) {
        const Transfer *receive = lane_receive(lane, progress->receive);
        if (receive->last_call > progress->call)
            break;
        if (receive->partner == NO_ID)
            continue;

        const Lane *sender = trace_lane(replay->trace, receive->partner_lane);
        LaneEntry call = {receive->partner_lane, lane_send(sender, receive->partner)->first_call};
        if (!await(replay, call, &progress->earliest_leave))
            return FALSE;
    }
    return TRUE;
}

static gboolean await_groups(const Replay *replay, Progress *progress)
{
    for (; progress->exit < progress->exits->len; progress->exit++) {
        Exit exit = g_array_index(progress->exits, Exit, progress->exit);
        if (exit.call > progress->call)
            break;

        const Collective *collective = trace_collective(replay->trace, exit.collective);
        Meeting *meeting = &replay->meetings[exit.collective];
        for (; meeting->entered < collective->member_count; meeting->entered++) {
            LaneEntry member = trace_member(replay->trace, collective, meeting->entered);
            LaneEntry call = {member.lane,
                              trace_collective_call(replay->trace, member)->first_call};
            if (!await(replay, call, &meeting->latest_entry))
                return FALSE;
        }
        progress->earliest_leave = fmax(progress->earliest_leave, meeting->latest_entry);
    }
    return TRUE;
}

static void move_marks_before(const Lane *lane, Progress *progress, double time)
{
    for (; progress->mark < lane->marks->len && lane_mark(lane, progress->mark)->time < time;
         progress->mark++)
        lane_mark(lane, progress->mark)->time += lane->drift_shift;
}

static void finish_call(Lane *lane, Progress *progress)
{
    Call *call = lane_call(lane, progress->call);
    move_marks_before(lane, progress, call->leave);

    double leave = fmax(call->leave + lane->drift_shift, progress->earliest_leave);
    call->ready += lane->drift_shift;
    lane->drift_shift = fmax(lane->drift_shift, leave - call->leave);
    call->leave = leave;

    if (++progress->call < lane->calls->len) {
        Call *next = lane_call(lane, progress->call);
        next->enter = fmax(next->enter + lane->drift_shift, leave);
    }
}

static void reach(const Replay *replay, LaneEntry first_goal)
{
    replay->progress[first_goal.lane].is_waiting = TRUE;
    g_array_append_val(replay->goals, first_goal);

    while (replay->goals->len > 0) {
        LaneEntry goal = g_array_index(replay->goals, LaneEntry, replay->goals->len - 1);
        Lane *lane = trace_lane(replay->trace, goal.lane);
        Progress *progress = &replay->progress[goal.lane];

        if (progress->call >= goal.index) {
            progress->is_waiting = FALSE;
            g_array_set_size(replay->goals, replay->goals->len - 1);
        } else if (await_senders(replay, lane, progress) && await_groups(replay, progress)) {
            finish_call(lane, progress);
        }
    }
}

void causality_enforce(Trace *trace)
{
    if (!is_broken(trace))
        return;

    g_autofree Progress *progress = g_new0(Progress, trace->lanes->len);
    g_autofree Meeting *meetings = g_new0(Meeting, trace->collectives->len);
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(LaneEntry));
    Replay replay = {trace, progress, meetings, goals};

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        progress[id].exits = g_array_new(FALSE, FALSE, sizeof(Exit));
        progress[id].earliest_leave = -INFINITY;
    }
    list_exits(&replay);

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        Lane *lane = trace_lane(trace, id);
        reach(&replay, (LaneEntry){id, lane->calls->len});
        move_marks_before(lane, &progress[id], INFINITY);
        lane->end += lane->drift_shift;
        g_array_unref(progress[id].exits);
    }
}
