#include "features/messages/link/clocks.h"

#include "features/messages/link/collectives.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

/* Less than this is rounding. */
#define SMALLEST_SHIFT 1e-9

/* Two processes of a host take the date at different moments, and it is slewed in between. */
#define SAME_BOOT_MICROSECONDS 100000

enum {
    MOST_WARNINGS = 8,
    MOST_STEPS = 50 * 1000 * 1000, /* Past these, bounds reach only direct neighbours. */
};

/* The shift of `later` must exceed that of `earlier` by at least `lead`. Both are processes. */
typedef struct {
    guint32 earlier;
    guint32 later;
    double lead;
} Bound;

typedef enum {
    SIDE_LOWER,
    SIDE_UPPER,
    SIDE_COUNT,
} Side;

typedef struct {
    GArray *bounds[SIDE_COUNT]; /* Those by which it limits others from that side. */
    double limits[SIDE_COUNT];  /* The upper one is negated, so that both only rise. */
    guint32 visit;
    gboolean is_placed;
    double shift;
} Clock;

typedef struct {
    const Trace *trace;
    Clock *clocks;
    IdMap *bound_ids;
    GArray *bounds;
    guint32 visit;
    guint64 steps;
} Solver;

/* Processes that saw the same boot share a clock exactly, which their dates show only roughly. */
static void share_clocks_on_each_host(Profile *profile)
{
    g_autoptr(GHashTable) references = g_hash_table_new(NULL, NULL);

    for (LaneId id = 0; id < profile->trace->lanes->len; id++) {
        Process *process = trace_lane(profile->trace, id)->process;
        if (!process->has_capture)
            continue;

        const Process *reference = g_hash_table_lookup(references, process->key.host);
        if (reference == NULL) {
            g_hash_table_insert(references, (gpointer)process->key.host, process);
            continue;
        }
        gint64 start = (gint64)((guint64)reference->start_unix + process->key.start_since_boot -
                                reference->key.start_since_boot);
        if (fabs((double)start - (double)process->start_unix) < SAME_BOOT_MICROSECONDS)
            process->start_unix = start;
    }
}

static void remake_time_axis(Profile *profile)
{
    gboolean has_date = profile->start_unix != 0;
    profile->duration = 0;
    profile_finish(profile);
    if (has_date || profile->start_unix == 0)
        return;

    for (guint i = 0; i < profile->processes->len; i++)
        profile_process(profile, i)->start_unix -= profile->start_unix;
    profile->start_unix = 0;
}

static void add_bound(Solver *solver, LaneId earlier_lane, double earlier_time, LaneId later_lane,
                      double later_time)
{
    const Lane *earlier = trace_lane(solver->trace, earlier_lane);
    const Lane *later = trace_lane(solver->trace, later_lane);
    Bound bound = {earlier->process_index, later->process_index,
                   earlier->process->start + earlier_time - later->process->start - later_time};
    if (bound.earlier == bound.later)
        return;

    guint32 id = id_map_get(solver->bound_ids, id_pair(bound.earlier, bound.later));
    if (id == NO_ID) {
        id_map_set(solver->bound_ids, id_pair(bound.earlier, bound.later), solver->bounds->len);
        g_array_append_val(solver->bounds, bound);
    } else if (bound.lead > g_array_index(solver->bounds, Bound, id).lead) {
        g_array_index(solver->bounds, Bound, id).lead = bound.lead;
    }
}

static void bound_by_meeting(Solver *solver, LaneEntry entering, LaneEntry leaving)
{
    const Call *exit = collective_exit(solver->trace, leaving);
    if (exit != NULL && !exit->is_unfinished)
        add_bound(solver, entering.lane, collective_entry(solver->trace, entering)->enter,
                  leaving.lane, exit->leave);
}

/* TRUE if the clocks as they are break any. */
static gboolean gather_bounds(Solver *solver)
{
    const Trace *trace = solver->trace;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        for (guint i = 0; i < lane->receives->len; i++) {
            const Transfer *receive = lane_receive(lane, i);
            if (receive->partner != NO_ID)
                add_bound(solver, receive->partner_lane, trace_departure_of(trace, receive), id,
                          lane_received_time(lane, i));
        }
    }
    for (guint i = 0; i < trace->collectives->len; i++) {
        const Collective *collective = trace_collective(trace, i);
        guint count = collective_is_barrier(trace, collective) ? collective->member_count : 0;
        for (guint m = 1; m < count; m++) {
            LaneEntry first = trace_member(trace, collective, 0);
            bound_by_meeting(solver, first, trace_member(trace, collective, m));
            bound_by_meeting(solver, trace_member(trace, collective, m), first);
        }
    }

    gboolean is_broken = FALSE;
    for (guint i = 0; i < solver->bounds->len; i++)
        is_broken |= g_array_index(solver->bounds, Bound, i).lead > SMALLEST_SHIFT;
    return is_broken;
}

/* Passes a placed clock's limit on, also through clocks that are not placed yet. Each passes it on
 * once, since clocks that drift make circles of bounds that never settle. */
static void spread_limit(Solver *solver, guint32 placed, Side side)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_append_val(queue, placed);
    solver->visit++;

    for (guint next = 0; next < queue->len && (next == 0 || solver->steps < MOST_STEPS); next++) {
        const Clock *clock = &solver->clocks[g_array_index(queue, guint32, next)];
        for (guint i = 0; i < clock->bounds[side]->len; i++, solver->steps++) {
            const Bound *bound = &g_array_index(clock->bounds[side], Bound, i);
            guint32 index = side == SIDE_LOWER ? bound->later : bound->earlier;
            Clock *other = &solver->clocks[index];
            if (other->is_placed || other->limits[side] >= clock->limits[side] + bound->lead)
                continue;

            other->limits[side] = clock->limits[side] + bound->lead;
            if (other->visit != solver->visit)
                g_array_append_val(queue, index);
            other->visit = solver->visit;
        }
    }
}

/* Neighbouring ranks mostly share a host, and so the shift. */
static double choose_shift(const Clock *clock, double neighbours_shift)
{
    double lowest = clock->limits[SIDE_LOWER];
    double highest = -clock->limits[SIDE_UPPER];

    if (lowest <= SMALLEST_SHIFT && highest >= -SMALLEST_SHIFT)
        return 0;
    if (lowest <= neighbours_shift && neighbours_shift <= highest)
        return neighbours_shift;
    if (isfinite(lowest) && isfinite(highest))
        return (lowest + highest) / 2;
    return isfinite(lowest) ? lowest : highest;
}

static void place_clocks(Solver *solver)
{
    for (guint i = 0; i < solver->bounds->len; i++) {
        const Bound *bound = &g_array_index(solver->bounds, Bound, i);
        g_array_append_vals(solver->clocks[bound->earlier].bounds[SIDE_LOWER], bound, 1);
        g_array_append_vals(solver->clocks[bound->later].bounds[SIDE_UPPER], bound, 1);
    }

    double latest_shift = 0;
    for (LaneId id = 0; id < solver->trace->lanes->len; id++) {
        guint32 index = trace_lane(solver->trace, id)->process_index;
        Clock *clock = &solver->clocks[index];
        if (clock->is_placed)
            continue;

        clock->is_placed = TRUE;
        clock->shift = latest_shift = choose_shift(clock, latest_shift);
        clock->limits[SIDE_LOWER] = clock->shift;
        clock->limits[SIDE_UPPER] = -clock->shift;
        spread_limit(solver, index, SIDE_LOWER);
        spread_limit(solver, index, SIDE_UPPER);
    }
}

/* It is the few that are wrong, even if the first rank is among them. */
static void set_shifts_from_median(const Solver *solver)
{
    const Trace *trace = solver->trace;
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(double));
    for (LaneId id = 0; id < trace->lanes->len; id++)
        g_array_append_val(shifts, solver->clocks[trace_lane(trace, id)->process_index].shift);
    g_array_sort(shifts, order_doubles);

    double lower = g_array_index(shifts, double, (shifts->len - 1) / 2);
    double upper = g_array_index(shifts, double, shifts->len / 2);
    double median = fabs(lower) < fabs(upper) ? lower : upper;
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        Lane *lane = trace_lane(trace, id);
        double shift = solver->clocks[lane->process_index].shift - median;
        lane->clock_shift = CLAMP(shift, -TRACE_LATEST_SECONDS, TRACE_LATEST_SECONDS);
    }
}

static void find_shifts(const Profile *profile)
{
    g_autoptr(IdMap) bound_ids = id_map_new();
    g_autoptr(GArray) bounds = g_array_new(FALSE, FALSE, sizeof(Bound));
    g_autofree Clock *clocks = g_new0(Clock, profile->processes->len);
    Solver solver = {profile->trace, clocks, bound_ids, bounds};
    if (!gather_bounds(&solver))
        return;

    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < profile->processes->len; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            clocks[i].bounds[side] = g_array_new(FALSE, FALSE, sizeof(Bound));
            clocks[i].limits[side] = -INFINITY;
            g_ptr_array_add(lists, clocks[i].bounds[side]);
        }
    }
    place_clocks(&solver);
    set_shifts_from_median(&solver);
}

/* Rounding keeps equal times equal, whichever process's start they were counted from. */
static void move(double *time, double seconds)
{
    *time = rint((*time + seconds) * 1e9) / 1e9;
}

static void move_lane(Lane *lane, double seconds)
{
    move(&lane->begin, seconds);
    move(&lane->end, seconds);
    for (guint i = 0; i < lane->calls->len; i++) {
        Call *call = lane_call(lane, i);
        move(&call->enter, seconds);
        move(&call->ready, seconds);
        move(&call->leave, seconds);
    }
    for (guint i = 0; i < lane->marks->len; i++)
        move(&lane_mark(lane, i)->time, seconds);
}

/* A process starts on a whole microsecond, and its lanes take the rest of the shift. */
static gint64 whole_microseconds(const Lane *lane)
{
    return (gint64)floor(lane->clock_shift * G_USEC_PER_SEC);
}

void clocks_align(Profile *profile)
{
    const Trace *trace = profile->trace;
    share_clocks_on_each_host(profile);
    remake_time_axis(profile);
    find_shifts(profile);

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        if (id == 0 || trace_lane(trace, id - 1)->process != lane->process)
            lane->process->start_unix += whole_microseconds(lane);
    }
    remake_time_axis(profile);

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        Lane *lane = trace_lane(trace, id);
        double rest = lane->clock_shift - (double)whole_microseconds(lane) / G_USEC_PER_SEC;
        move_lane(lane, lane->process->start + rest);
    }
}

static void report_shift(Profile *profile, const Lane *lane)
{
    g_autofree char *shift = unit_format(UNIT_SECONDS, fabs(lane->clock_shift));
    profile_warn(profile, "clock-shift",
                 lane->clock_shift < 0
                     ? _("the clock of %s was %s ahead, judging by its messages; its times were "
                         "corrected")
                     : _("the clock of %s was %s behind, judging by its messages; its times were "
                         "corrected"),
                 lane->label, shift);
}

void clocks_report(Profile *profile)
{
    const Trace *trace = profile->trace;
    const Lane *most_drifted = trace_lane(trace, 0);
    guint count = 0;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        gboolean is_first = id == 0 || trace_lane(trace, id - 1)->process != lane->process;
        if (is_first && fabs(lane->clock_shift) > SMALLEST_SHIFT && ++count <= MOST_WARNINGS)
            report_shift(profile, lane);
        if (lane->drift_shift > most_drifted->drift_shift)
            most_drifted = lane;
    }

    if (count > MOST_WARNINGS)
        profile_warn(profile, "clock-shift",
                     ngettext("%u more clock was corrected; the utilization view lists them all",
                              "%u more clocks were corrected; the utilization view lists them all",
                              count - MOST_WARNINGS),
                     count - MOST_WARNINGS);
    if (most_drifted->drift_shift > SMALLEST_SHIFT) {
        g_autofree char *shift = unit_format(UNIT_SECONDS, most_drifted->drift_shift);
        profile_warn(profile, "clock-drift",
                     _("the clocks ran at different rates; so that no message arrives before it is "
                       "sent, calls were moved later, by up to %s in %s"),
                     shift, most_drifted->label);
    }
}
