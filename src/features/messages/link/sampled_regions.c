#include "features/messages/link/sampled_regions.h"

#include "query/activity.h"
#include "query/own_code.h"

#include <math.h>

typedef struct {
    Profile *profile;
    const Activity *activities;
    IdMap *regions_by_stack;
} Painter;

static TraceSiteId region_of(Painter *painter, StackId stack)
{
    TraceSiteId region = id_map_get(painter->regions_by_stack, stack);
    if (region != NO_ID)
        return region;

    const Code *code = painter->profile->code;

    /* A sample that was taken inside MPI goes to the routine that called it. */
    StackId caller = stack;
    while (painter->activities[caller] == ACTIVITY_IN_MPI &&
           code_stack(code, caller)->parent != NO_ID)
        caller = code_stack(code, caller)->parent;

    const Site *site = own_code_innermost_site(code, caller);
    if (site == NULL)
        site = code_outermost_site(code, code_stack(code, caller)->frame);

    TraceSite routine = {code_function(code, site->function)->name, TRUE, NO_ID, site->function};
    region = trace_add_site(painter->profile->trace, &routine);
    id_map_set(painter->regions_by_stack, stack, region);
    return region;
}

static void add_mark(const Lane *lane, double time, TraceSiteId region)
{
    RegionMark mark = {time, region, region};
    g_array_append_val(lane->marks, mark);
}

/* A sample stands for the time since the one before, but for no more than its own weight. */
static void paint(Painter *painter, const Lane *lane, const Series *series)
{
    /* Timers fire on the kernel's ticks, so samples of steady work are not evenly spaced. */
    static const double slack = 2.5;

    TraceSiteId open = NO_ID;
    double painted = lane->begin;

    for (guint i = 0; i < series_length(series) && painted < lane->end; i++) {
        Sample sample = series_sample(series, i);
        if (sample.time <= painted)
            continue;

        TraceSiteId region = region_of(painter, sample.stack);
        double weight = (double)sample.value / series->metric->steps_per_unit;
        double from = sample.time - painted > slack * weight ? sample.time - weight : painted;
        if (from >= lane->end)
            break;
        if (open != NO_ID && (region != open || from > painted))
            add_mark(lane, painted, NO_ID);
        if (region != open || from > painted)
            add_mark(lane, from, region);
        open = region;
        painted = fmin(sample.time, lane->end);
    }
    if (open != NO_ID)
        add_mark(lane, painted, NO_ID);
}

void sampled_regions_add(Profile *profile)
{
    g_autoptr(IdMap) regions_by_stack = id_map_new();
    g_autofree Activity *activities = activities_by_stack(profile->code);
    Painter painter = {profile, activities, regions_by_stack};

    for (LaneId id = 0; id < profile->trace->lanes->len; id++) {
        const Lane *lane = trace_lane(profile->trace, id);
        guint32 index = id_map_get(lane->process->thread_ids, lane->tid);
        const Thread *thread = index != NO_ID ? lane->process->threads->pdata[index] : NULL;

        for (guint i = 0; thread != NULL && i < thread->series->len; i++) {
            const Series *series = g_ptr_array_index(thread->series, i);
            if (!metric_is_processor_time(series->metric) || lane->marks->len > 0)
                continue;
            paint(&painter, lane, series);
            profile->trace->has_sampled_regions |= lane->marks->len > 0;
        }
    }
}
