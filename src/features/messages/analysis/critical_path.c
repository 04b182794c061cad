#include "features/messages/analysis/critical_path.h"

#include <math.h>

/* Of those that are still there at the end, one that others are not just waiting for. */
static LaneId find_last_lane(const Tally *tally, double *end)
{
    LaneId last = tally_lane_id(tally, 0);
    *end = -INFINITY;

    for (guint row = 0; row < tally->lanes->len; row++) {
        const Lane *lane = tally_lane(tally, row);
        double time = fmin(lane->end, tally->to);
        guint begun = lane_calls_begun(lane, time);
        if (begun > 0 && lane_call(lane, begun - 1)->ready >= time)
            time = lane_call(lane, begun - 1)->enter;
        if (time > *end && lane->begin <= tally->to) {
            *end = time;
            last = tally_lane_id(tally, row);
        }
    }
    return last;
}

/* A task could not start before its parent had spawned it. */
static LaneId find_parent(const Trace *trace, const Lane *child)
{
    for (LaneId id = 0; child->process->parent_pid != 0 && id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        if (lane->process->key.pid == child->process->parent_pid && lane->begin < child->begin)
            return id;
    }
    return NO_ID;
}

/* Fills in where the segment begins, and returns the lane before it, or NO_ID. */
static LaneId trace_back(const Tally *tally, PathSegment *segment)
{
    const Lane *lane = trace_lane(tally->trace, segment->lane);

    for (guint i = lane_calls_begun(lane, segment->to); i-- > 0;) {
        const Call *call = lane_call(lane, i);
        if (call->ready <= tally->from)
            break;
        if (call->awaited != NO_LANE && call->ready > call->enter && call->ready < segment->to) {
            segment->from = call->ready;
            return call->awaited;
        }
    }
    segment->from = fmin(fmax(lane->begin, tally->from), segment->to);
    return segment->from > tally->from ? find_parent(tally->trace, lane) : NO_ID;
}

GArray *critical_path_find(const Tally *tally)
{
    GArray *path = g_array_new(FALSE, FALSE, sizeof(PathSegment));
    double time = 0;

    for (LaneId lane = find_last_lane(tally, &time); lane != NO_ID && time > tally->from;) {
        PathSegment segment = {.to = time, .lane = lane};
        lane = trace_back(tally, &segment);
        time = segment.from;
        g_array_append_val(path, segment);
    }

    PathSegment *segments = (PathSegment *)path->data;
    for (guint i = 0; i < path->len / 2; i++) {
        PathSegment later = segments[i];
        segments[i] = segments[path->len - 1 - i];
        segments[path->len - 1 - i] = later;
    }
    return path;
}

double *critical_path_seconds_by_lane(const Tally *tally, const GArray *path)
{
    double *seconds = g_new0(double, tally->trace->lanes->len);
    for (guint i = 0; i < path->len; i++) {
        const PathSegment *segment = &g_array_index(path, PathSegment, i);
        seconds[segment->lane] += segment->to - segment->from;
    }
    return seconds;
}
