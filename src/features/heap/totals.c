#include "features/heap/totals.h"

#include "query/cost_walk.h"

#include <math.h>

/* One owner in one process, as the walk goes on. */
typedef struct {
    Holding now;
    double since;
    Holding at_peak;
    double kept;             /* The lowest level since the peak: so much of that is still held. */
    double untouched_before; /* What was known of the peak when it fell to that level. */
    double highest;
} Course;

/* A level counts once it has lasted, since samples of one moment have no order.
 * The peak is the moment of an allocation, so whether that gets touched shows only later. */
static void settle(Course *course, double peak_time)
{
    course->highest = fmax(course->highest, course->now.bytes);
    if (course->since <= peak_time) {
        course->at_peak = course->now;
        course->kept = course->now.bytes;
        return;
    }

    if (course->now.bytes < course->kept) {
        course->kept = course->now.bytes;
        course->untouched_before = course->at_peak.untouched;
    }
    if (course->kept >= course->at_peak.bytes) {
        course->at_peak.untouched = fmin(course->now.untouched, course->at_peak.bytes);
        return;
    }

    /* Only the untouched bytes that newer blocks cannot account for are surely the peak's. */
    double newer = course->now.bytes - course->kept;
    course->at_peak.untouched = fmax(course->untouched_before, course->now.untouched - newer);
}

static double add_peaks(const Owners *owners, const Process *process, OwnerTotals *totals)
{
    double peak_time = nextafter(cost_walk_range(owners->peak, process).to, -INFINITY);
    double end = owners->peak->filter->to - process->start;
    g_autofree Course *courses = g_new0(Course, owners->owners->len);

    g_auto(OwnerWalk) walk = owner_walk(owners, owners->peak, process);
    while (owner_walk_next(&walk) && walk.sample.time <= end) {
        Course *course = &courses[walk.owner];
        if (walk.sample.time > course->since)
            settle(course, peak_time);
        course->since = walk.sample.time;
        holding_add(&course->now, walk.sample);
    }

    for (guint32 owner = 0; owner < owners->owners->len; owner++) {
        settle(&courses[owner], peak_time);
        holding_add_holding(&totals[owner].peak, &courses[owner].at_peak);
        totals[owner].highest += courses[owner].highest;
    }
    return process->start + fmax(peak_time, 0);
}

static void add_in_range(const Owners *owners, const Query *query, const Process *process,
                         OwnerTotals *totals)
{
    TimeRange range = cost_walk_range(query, process);

    for (g_auto(OwnerWalk) walk = owner_walk(owners, query, process); owner_walk_next(&walk);) {
        OwnerTotals *own = &totals[walk.owner];
        if (time_range_holds(range, walk.sample.time))
            holding_add(query == owners->leaked ? &own->leaked : &own->allocated, walk.sample);
    }
}

static HeapTotals *totals_new_empty(const Owners *owners)
{
    HeapTotals *totals = g_new0(HeapTotals, 1);
    totals->by_owner = g_new0(OwnerTotals, owners->owners->len);
    totals->largest_process = NO_ID;
    return totals;
}

static OwnerTotals sum_owners(const Owners *owners, const OwnerTotals *by_owner)
{
    OwnerTotals sum = {0};
    for (guint32 owner = 0; owner < owners->owners->len; owner++) {
        holding_add_holding(&sum.peak, &by_owner[owner].peak);
        holding_add_holding(&sum.leaked, &by_owner[owner].leaked);
        holding_add_holding(&sum.allocated, &by_owner[owner].allocated);
    }
    return sum;
}

static void add_process(HeapTotals *totals, const Owners *owners, guint index)
{
    const Process *process = profile_process(owners->peak->profile, index);
    double touched_before = holding_touched(&totals->all.peak);
    double peak_time = add_peaks(owners, process, totals->by_owner);
    add_in_range(owners, owners->leaked, process, totals->by_owner);
    add_in_range(owners, owners->allocated, process, totals->by_owner);
    totals->all = sum_owners(owners, totals->by_owner);
    totals->process_count++;

    double touched = holding_touched(&totals->all.peak) - touched_before;
    if (totals->largest_process == NO_ID || touched > totals->largest_touched) {
        totals->largest_process = index;
        totals->largest_touched = touched;
        totals->largest_peak_time = peak_time;
    }
}

HeapTotals *heap_totals_of_process(const Owners *owners, guint index)
{
    HeapTotals *totals = totals_new_empty(owners);
    add_process(totals, owners, index);
    return totals;
}

static HeapTotals *sum_processes(const Query *query)
{
    const Owners *owners = query_owners(query);
    HeapTotals *totals = totals_new_empty(owners);

    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->has_heap_profile)
            add_process(totals, owners, query_process_index(query, i));
    }
    return totals;
}

void heap_totals_free(HeapTotals *totals)
{
    g_free(totals->by_owner);
    g_free(totals);
}

QUERY_DEFINE_CACHED(const HeapTotals *, query_heap_totals, sum_processes, heap_totals_free)

Holding *owners_hold_at(const Owners *owners, double time)
{
    const Query *query = owners->peak;
    Holding *holdings = g_new0(Holding, owners->owners->len);

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (time > process_end(process))
            continue;

        g_auto(OwnerWalk) walk = owner_walk(owners, query, process);
        while (owner_walk_next(&walk) && process->start + walk.sample.time <= time)
            holding_add(&holdings[walk.owner], walk.sample);
    }
    return holdings;
}
