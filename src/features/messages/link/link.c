#include "features/messages/link/link.h"

#include "features/messages/link/causality.h"
#include "features/messages/link/clocks.h"
#include "features/messages/link/collectives.h"
#include "features/messages/link/matching.h"
#include "features/messages/link/sampled_regions.h"
#include "features/messages/link/waits.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    LONGEST_TASK_NAME = 24,
};

/* A call that was never left lasted as long as its process was seen to live. */
static void close_lane(Lane *lane)
{
    if (lane->begin > lane->end)
        lane_advance(lane, 0);
    if (lane_is_in_call(lane))
        lane_call(lane, lane->calls->len - 1)->leave = lane_advance(lane, lane->process->duration);
    while (lane->open_regions->len > 0)
        lane_leave_region(lane, lane->end);
}

static void drop_cancelled_sends(Lane *lane)
{
    guint kept = 0;
    for (guint i = 0; i < lane->sends->len; i++) {
        if (!lane_send(lane, i)->is_cancelled)
            *lane_send(lane, kept++) = *lane_send(lane, i);
    }
    g_array_set_size(lane->sends, kept);
}

/* A compiler can make several instructions of one call, and they are one site to the user. */
static void name_sites(Trace *trace, const Code *code)
{
    guint count = trace->sites->len;
    g_autofree TraceSiteId *named = g_new(TraceSiteId, count);

    for (TraceSiteId id = 0; id < count; id++) {
        TraceSite site = *trace_site(trace, id);
        if (site.frame != NO_ID) {
            const Site *source = code_site(code, site.frame, 0);
            site = (TraceSite){.name = site.name,
                               .frame = NO_ID,
                               .function = source->function,
                               .caller = code_function(code, source->function)->name,
                               .file = source->file,
                               .line = source->line};
        }
        named[id] = trace_add_site(trace, &site);
    }
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        for (guint i = 0; i < lane->calls->len; i++)
            lane_call(lane, i)->site = named[lane_call(lane, i)->site];
    }
}

/* The sort is stable, so a process's lanes stay together, in the order of their first calls. */
static int compare_by_address(gconstpointer first, gconstpointer second)
{
    const Lane *a = *(Lane *const *)first;
    const Lane *b = *(Lane *const *)second;

    if (a->job != b->job)
        return ORDER_ASCENDING(a->job, b->job);
    if (a->address != b->address)
        return ORDER_ASCENDING(a->address, b->address);
    if (a->process->start_unix != b->process->start_unix)
        return ORDER_ASCENDING(a->process->start_unix, b->process->start_unix);
    return ORDER_ASCENDING(a->process_index, b->process_index);
}

static void find_process_indexes(const Profile *profile)
{
    g_autoptr(IdMap) indexes = id_map_new();
    for (guint i = 0; i < profile->processes->len; i++)
        id_map_set(indexes, GPOINTER_TO_SIZE(profile_process(profile, i)), i);

    for (LaneId id = 0; id < profile->trace->lanes->len; id++) {
        Lane *lane = trace_lane(profile->trace, id);
        lane->process_index = id_map_get(indexes, GPOINTER_TO_SIZE(lane->process));
    }
}

/* Readers set `job` to something that all of a job's lanes share, such as its size. Where a script
 * ran several jobs alike, the nth process to have an address belongs to the nth of them. */
static guint separate_jobs(Trace *trace)
{
    g_autoptr(IdMap) jobs = id_map_new();
    guint job_count = 0;
    guint32 repeat = 0;
    Lane before = {0};

    g_ptr_array_sort(trace->lanes, compare_by_address);
    for (LaneId id = 0; id < trace->lanes->len; id++) {
        Lane *lane = trace_lane(trace, id);
        if (lane->process != before.process)
            repeat = id > 0 && lane->job == before.job && lane->address == before.address
                         ? repeat + 1
                         : 0;
        before = *lane;

        guint64 key = id_pair(lane->job, repeat);
        if (id_map_get(jobs, key) == NO_ID)
            id_map_set(jobs, key, job_count++);
        lane->job = id_map_get(jobs, key);
    }
    g_ptr_array_sort(trace->lanes, compare_by_address);
    return job_count;
}

static char *make_label(const Lane *lane, guint job_count, guint thread_number)
{
    GString *label = g_string_new(NULL);
    g_autofree char *name = text_shorten(process_name(lane->process), LONGEST_TASK_NAME);

    if (lane->process->rank != NO_RANK)
        g_string_printf(label, _("rank %d"), lane->address);
    else
        g_string_printf(label, "%s %d", *name != '\0' ? name : _("task"), lane->address);
    if (job_count > 1)
        g_string_append_printf(label, _(" of job %u"), lane->job + 1);
    if (thread_number > 0)
        g_string_append_printf(label, _(", thread %u"), thread_number);
    return g_string_free(label, FALSE);
}

static void label_lanes(Trace *trace, guint job_count)
{
    guint thread_number = 0;
    guint32 receive_count = 0;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        Lane *lane = trace_lane(trace, id);
        gboolean is_further = id > 0 && trace_lane(trace, id - 1)->process == lane->process;
        thread_number = is_further ? thread_number + 1 : 0;

        g_autofree char *label = make_label(lane, job_count, thread_number);
        lane->label = strings_text(trace->strings, label);
        lane->first_send = trace->send_count;
        lane->first_receive = receive_count;
        trace->send_count += lane->sends->len;
        receive_count += lane->receives->len;
    }
}

static gboolean is_call_named(const Trace *trace, const Call *call, const char *prefix)
{
    return g_str_has_prefix(trace_site(trace, call->site)->name, prefix);
}

/* Starting MPI can take longer than a short program's work, and would swamp every share. */
static void find_working_range(Trace *trace)
{
    trace->from = INFINITY;
    trace->to = -INFINITY;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        const Lane *lane = trace_lane(trace, id);
        double from = lane->begin;
        double to = lane->end;

        /* Libraries may open and close sessions of their own at any time in between. */
        if (lane->calls->len > 0) {
            const Call *first = lane_call(lane, 0);
            const Call *last = lane_call(lane, lane->calls->len - 1);
            if (is_call_named(trace, first, "MPI_Session_init") && !first->is_unfinished)
                from = first->leave;
            if (is_call_named(trace, last, "MPI_Session_finalize"))
                to = last->enter;
        }
        for (guint i = 0; i < MIN(lane->calls->len, CALLS_PER_CHECKPOINT); i++) {
            const Call *early = lane_call(lane, i);
            const Call *late = lane_call(lane, lane->calls->len - 1 - i);
            if (is_call_named(trace, early, "MPI_Init") && !early->is_unfinished &&
                !is_call_named(trace, early, "MPI_Initialized"))
                from = early->leave;
            if (is_call_named(trace, late, "MPI_Finalize"))
                to = late->enter;
        }
        trace->from = fmin(trace->from, from);
        trace->to = fmax(trace->to, to);
    }
    trace->to = fmax(trace->to, trace->from);
}

static void extend_run_over_lanes(Profile *profile)
{
    for (LaneId id = 0; id < profile->trace->lanes->len; id++) {
        const Lane *lane = trace_lane(profile->trace, id);
        process_note_time(lane->process, lane->end - lane->process->start);
        profile->duration = fmax(profile->duration, lane->end);
    }
}

void trace_link(Profile *profile)
{
    Trace *trace = profile->trace;
    if (trace->lanes->len == 0)
        return;

    for (LaneId id = 0; id < trace->lanes->len; id++) {
        close_lane(trace_lane(trace, id));
        drop_cancelled_sends(trace_lane(trace, id));
    }
    name_sites(trace, profile->code);
    find_process_indexes(profile);
    label_lanes(trace, separate_jobs(trace));
    sampled_regions_add(profile);

    matching_pair_transfers(profile);
    collectives_find(trace);
    clocks_align(profile);
    causality_enforce(trace);
    clocks_report(profile);

    waits_attribute(trace);
    for (LaneId id = 0; id < trace->lanes->len; id++)
        lane_index(trace_lane(trace, id));
    find_working_range(trace);
    extend_run_over_lanes(profile);
    trace->is_linked = TRUE;
}
