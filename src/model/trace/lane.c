#include "model/trace/lane.h"

#include <glib/gi18n.h>
#include <math.h>

/* Times are whole nanoseconds, so less is what a difference of sums leaves of nothing. */
#define ROUNDING_SECONDS 0.5e-9

/* The sums over all calls before every CALLS_PER_CHECKPOINT-th. */
typedef struct {
    double enter;
    double overhead;
    double idle;
} Checkpoint;

Lane *lane_new(Process *process, Address address, guint32 tid)
{
    Lane *lane = g_new0(Lane, 1);
    lane->process = process;
    lane->address = address;
    lane->tid = tid;
    lane->begin = INFINITY;
    lane->end = -INFINITY;
    lane->calls = g_array_new(FALSE, FALSE, sizeof(Call));
    lane->sends = g_array_new(FALSE, FALSE, sizeof(Transfer));
    lane->receives = g_array_new(FALSE, FALSE, sizeof(Transfer));
    lane->collective_calls = g_array_new(FALSE, FALSE, sizeof(CollectiveCall));
    lane->marks = g_array_new(FALSE, FALSE, sizeof(RegionMark));
    lane->open_regions = g_array_new(FALSE, FALSE, sizeof(TraceSiteId));
    lane->totals = g_array_new(FALSE, FALSE, sizeof(CallTotal));
    lane->checkpoints = g_array_new(FALSE, FALSE, sizeof(Checkpoint));
    return lane;
}

void lane_free(Lane *lane)
{
    g_array_unref(lane->calls);
    g_array_unref(lane->sends);
    g_array_unref(lane->receives);
    g_array_unref(lane->collective_calls);
    g_array_unref(lane->marks);
    g_array_unref(lane->open_regions);
    g_array_unref(lane->totals);
    g_array_unref(lane->checkpoints);
    g_free(lane);
}

double lane_advance(Lane *lane, double time)
{
    lane->end = MAX(lane->end, time);
    lane->begin = MIN(lane->begin, lane->end);
    return lane->end;
}

gboolean lane_is_in_call(const Lane *lane)
{
    return lane->calls->len > 0 && lane_call(lane, lane->calls->len - 1)->is_unfinished;
}

void lane_enter(Lane *lane, double time, TraceSiteId site)
{
    lane_leave(lane, time);
    Call call = {lane->end, lane->end, lane->end, site, .awaited = NO_LANE, .is_unfinished = TRUE};
    g_array_append_val(lane->calls, call);
}

void lane_leave(Lane *lane, double time)
{
    lane_advance(lane, time);
    if (!lane_is_in_call(lane))
        return;

    Call *call = lane_call(lane, lane->calls->len - 1);
    call->leave = lane->end;
    call->is_unfinished = FALSE;
}

void lane_enter_region(Lane *lane, double time, TraceSiteId region)
{
    RegionMark mark = {lane_advance(lane, time), region, region};
    g_array_append_val(lane->open_regions, region);
    g_array_append_val(lane->marks, mark);
}

void lane_leave_region(Lane *lane, double time)
{
    GArray *open = lane->open_regions;
    if (open->len == 0)
        return;

    g_array_set_size(open, open->len - 1);
    RegionMark mark = {lane_advance(lane, time), NO_ID,
                       open->len > 0 ? g_array_index(open, TraceSiteId, open->len - 1) : NO_ID};
    g_array_append_val(lane->marks, mark);
}

Transfer lane_make_transfer(const Lane *lane, Address peer, gint32 tag, guint32 context)
{
    return (Transfer){
        .first_call = lane->calls->len - 1,
        .last_call = lane->calls->len - 1,
        .peer = peer,
        .tag = tag,
        .context = context,
        .partner = NO_ID,
        .partner_lane = NO_ID,
    };
}

void lane_index(Lane *lane)
{
    Checkpoint sums = {0};
    g_array_set_size(lane->checkpoints, 0);

    for (guint i = 0; i < lane->calls->len; i++) {
        const Call *call = lane_call(lane, i);
        sums.enter = call->enter;
        if (i % CALLS_PER_CHECKPOINT == 0)
            g_array_append_val(lane->checkpoints, sums);
        sums.idle += call_idle_seconds(call);
        sums.overhead += call->leave - call->ready;
    }
}

/* The number of entries at the start of a sorted list whose time is before `limit`. */
static inline guint count_before(const Lane *lane, guint count,
                                 double (*time_of)(const Lane *, guint), double limit)
{
    guint low = 0;
    while (low < count) {
        guint middle = low + (count - low) / 2;
        if (time_of(lane, middle) < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static double checkpoint_time(const Lane *lane, guint index)
{
    return g_array_index(lane->checkpoints, Checkpoint, index).enter;
}

guint lane_calls_begun(const Lane *lane, double time)
{
    guint passed = count_before(lane, lane->checkpoints->len, checkpoint_time, time);
    guint count = (MAX(passed, 1) - 1) * CALLS_PER_CHECKPOINT;

    while (count < lane->calls->len && lane_call(lane, count)->enter <= time)
        count++;
    return count;
}

guint32 lane_call_at(const Lane *lane, double time)
{
    guint begun = lane_calls_begun(lane, time);
    return begun > 0 && time < lane_call(lane, begun - 1)->leave ? begun - 1 : NO_ID;
}

State lane_state_at(const Lane *lane, double time)
{
    if (time < lane->begin || time > lane->end)
        return STATE_COUNT;

    guint32 call = lane_call_at(lane, time);
    if (call == NO_ID)
        return STATE_BUSY;
    return time < lane_call(lane, call)->ready ? STATE_IDLE : STATE_OVERHEAD;
}

StateSeconds lane_seconds_until(const Lane *lane, double time)
{
    time = CLAMP(time, lane->begin, lane->end);
    guint passed = count_before(lane, lane->checkpoints->len, checkpoint_time, time);
    if (passed == 0)
        return (StateSeconds){{[STATE_BUSY] = time - lane->begin}};

    Checkpoint sums = g_array_index(lane->checkpoints, Checkpoint, passed - 1);
    for (guint i = (passed - 1) * CALLS_PER_CHECKPOINT;
         i < lane->calls->len && lane_call(lane, i)->enter < time; i++) {
        const Call *call = lane_call(lane, i);
        double ready = MIN(call->ready, time);
        sums.idle += ready - call->enter;
        sums.overhead += MIN(call->leave, time) - ready;
    }
    return (StateSeconds){{
        [STATE_BUSY] = time - lane->begin - sums.overhead - sums.idle,
        [STATE_OVERHEAD] = sums.overhead,
        [STATE_IDLE] = sums.idle,
    }};
}

StateSeconds lane_seconds_between(const Lane *lane, double from, double to)
{
    StateSeconds before = lane_seconds_until(lane, from);
    StateSeconds seconds = lane_seconds_until(lane, to);

    for (State state = 0; state < STATE_COUNT; state++) {
        seconds.of[state] -= before.of[state];
        if (seconds.of[state] < ROUNDING_SECONDS)
            seconds.of[state] = 0;
    }
    return seconds;
}

static double mark_time(const Lane *lane, guint index)
{
    return lane_mark(lane, index)->time;
}

guint lane_marks_before(const Lane *lane, double time)
{
    return count_before(lane, lane->marks->len, mark_time, time);
}

TraceSiteId lane_region_at(const Lane *lane, double time)
{
    guint passed = lane_marks_before(lane, time);
    return passed > 0 ? lane_mark(lane, passed - 1)->innermost : NO_ID;
}

guint lane_sends_before(const Lane *lane, double time)
{
    return count_before(lane, lane->sends->len, lane_sent_time, time);
}

guint lane_receives_before(const Lane *lane, double time)
{
    return count_before(lane, lane->receives->len, lane_received_time, time);
}

const char *state_title(State state)
{
    static const char *const titles[STATE_COUNT] = {N_("Busy"), N_("Overhead"), N_("Idle")};
    return _(titles[state]);
}
