#include "features/messages/analysis/concurrency.h"

#include "model/time_merge.h"

#include <math.h>

/* Where a lane is. Its state is STATE_COUNT before and after its life. */
typedef struct {
    const Lane *lane;
    guint call; /* The one that it is in, or comes to next. */
    State state;
} Walker;

static double end_of_busy_time(const Walker *walker)
{
    const Lane *lane = walker->lane;
    return walker->call < lane->calls->len ? lane_call(lane, walker->call)->enter : lane->end;
}

/* Goes into the next state, and returns when that ends. */
static double step(Walker *walker)
{
    if (walker->state == STATE_BUSY && walker->call == walker->lane->calls->len) {
        walker->state = STATE_COUNT;
        return INFINITY;
    }
    if (walker->state == STATE_BUSY || walker->state == STATE_IDLE) {
        const Call *call = lane_call(walker->lane, walker->call);
        gboolean waits = walker->state == STATE_BUSY && call->ready > call->enter;
        walker->state = waits ? STATE_IDLE : STATE_OVERHEAD;
        return waits ? call->ready : call->leave;
    }
    walker->call += walker->state == STATE_OVERHEAD;
    walker->state = STATE_BUSY;
    return end_of_busy_time(walker);
}

GArray *concurrency_measure(const Tally *tally)
{
    GArray *seconds = g_array_new(FALSE, TRUE, sizeof(StateSeconds));
    g_array_set_size(seconds, tally->lanes->len + 1);
    g_autofree Walker *walkers = g_new(Walker, tally->lanes->len);
    g_autoptr(TimeMerge) merge = time_merge_new();

    for (guint row = 0; row < tally->lanes->len; row++) {
        walkers[row] = (Walker){tally_lane(tally, row), 0, STATE_COUNT};
        tally_calls_in_range(tally, walkers[row].lane, &walkers[row].call);
        time_merge_add(merge, row, walkers[row].lane->begin);
    }

    guint counts[STATE_COUNT + 1] = {[STATE_COUNT] = tally->lanes->len};
    for (double reached = tally->from; reached < tally->to;) {
        TimeMergeHead head;
        time_merge_peek(merge, &head);
        double until = CLAMP(head.time, reached, tally->to);
        for (State state = 0; state < STATE_COUNT; state++)
            g_array_index(seconds, StateSeconds, counts[state]).of[state] += until - reached;
        reached = until;

        if (reached < tally->to) {
            counts[walkers[head.source].state]--;
            time_merge_advance(merge, step(&walkers[head.source]));
            counts[walkers[head.source].state]++;
        }
    }
    return seconds;
}

guint concurrency_at(const Tally *tally, State state, double time)
{
    guint count = 0;
    for (guint row = 0; row < tally->lanes->len; row++)
        count += lane_state_at(tally_lane(tally, row), time) == state;
    return count;
}
