#include "features/openmp/region_findings.h"

#include "features/openmp/regions.h"
#include "model/abbreviation.h"
#include "present/finding.h"
#include "query/activity.h"
#include "query/rank_costs.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    LONGEST_NAME = 100,
};

/* Of the region, of the run, and what is more than noise in any run. */
#define SMALLEST_IMBALANCE_OF_REGION 0.1
#define SMALLEST_IMBALANCE_OF_RUN 0.02
#define SMALLEST_IMBALANCE_SECONDS 0.02

#define SMALLEST_CHANGING_IMBALANCE 0.2
#define SHORTEST_JUDGED_ENTRY_SECONDS 100e-6

#define LARGE_WAITING_SHARE 0.4
#define SMALLEST_WAITING_SECONDS 0.2

#define LARGE_SERIAL_SHARE 0.5
#define SMALLEST_SERIAL_SECONDS 0.5

/* By CPU time, as the imbalance is. */
static double *sum_work(const Region *region)
{
    double *work = g_new0(double, region->threads->len + 1);
    for (guint i = 0; i < region->members->len; i++) {
        const RegionMember *member = &g_array_index(region->members, RegionMember, i);
        work[member->number] += member->work_cpu_seconds / region->process_count;
    }
    return work;
}

static char *describe_extremes(const Region *region)
{
    g_autofree double *work = sum_work(region);
    guint busiest = 0;
    guint idlest = 0;
    for (guint number = 1; number < region->threads->len; number++) {
        busiest = work[number] > work[busiest] ? number : busiest;
        idlest = work[number] < work[idlest] ? number : idlest;
    }
    if (work[busiest] - work[idlest] < region->imbalance_seconds)
        return g_strdup(_("its threads take turns at holding up the others"));

    g_autofree char *most = unit_format(UNIT_SECONDS, work[busiest]);
    g_autofree char *least = unit_format(UNIT_SECONDS, work[idlest]);
    return g_strdup_printf(_("thread %u takes %s of CPU time, and thread %u takes %s"), busiest,
                           most, idlest, least);
}

/* As it would be with a core for each thread, so that a crowded machine hides nothing. */
static double uncrowded_seconds(const Region *region)
{
    double work = 0;
    for (guint i = 0; i < region->members->len; i++)
        work += g_array_index(region->members, RegionMember, i).work_cpu_seconds;
    return work / MAX(region->members->len, 1) + region->imbalance_seconds;
}

static double uncrowded_run_seconds(const Query *query)
{
    double most_cpu_seconds = 0;
    for (guint i = 0; i < query->processes->len; i++)
        most_cpu_seconds = fmax(most_cpu_seconds, process_cpu_seconds(query_process(query, i)));
    return fmin(query->to - query->from, most_cpu_seconds);
}

/* Equal threads differ a little at every barrier, by interrupts and by their caches. Unless one of
 * them is always behind, only a larger difference can be the program's. */
static gboolean is_jitter(const Region *region)
{
    g_autofree double *work = sum_work(region);
    double most = 0;
    double mean = 0;
    for (guint number = 0; number < region->threads->len; number++) {
        most = fmax(most, work[number]);
        mean += work[number] / region->threads->len;
    }

    double seconds = uncrowded_seconds(region);
    return most - mean < SMALLEST_IMBALANCE_OF_REGION * seconds &&
           (region->imbalance_seconds < SMALLEST_CHANGING_IMBALANCE * seconds ||
            seconds < SHORTEST_JUDGED_ENTRY_SECONDS * region->entries);
}

static void add_imbalance(const Region *region, double run_seconds, GArray *findings)
{
    double gain = region->imbalance_seconds;
    if (region->threads->len < 2 || is_jitter(region) || gain < SMALLEST_IMBALANCE_SECONDS ||
        gain < SMALLEST_IMBALANCE_OF_RUN * run_seconds)
        return;

    g_autofree char *name = abbreviate_to(region->name, LONGEST_NAME);
    g_autofree char *saving = unit_format(UNIT_SECONDS, gain);
    g_autofree char *extremes = describe_extremes(region);
    char *text = g_strdup_printf(_("Even shares would save %s in the parallel region in %s: %s."),
                                 saving, name, extremes);

    Finding finding = {"imbalance", _("Imbalance"), "regions", text, region->function, NO_ID, gain};
    g_array_append_val(findings, finding);
}

static double mean_seconds_of_parallel_processes(const Query *query, guint *count)
{
    double sum = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        if (process->regions->len == 0 || process->is_partly_measured)
            continue;
        sum += fmin(process_end(process), query->to) - fmax(process->start, query->from);
        (*count)++;
    }
    return *count > 0 ? sum / *count : 0;
}

static guint32 activity_of(const Query *query, StackId stack, gconstpointer activities)
{
    return ((const Activity *)activities)[stack];
}

/* MPI spins as it waits, so its CPU time is near its elapsed time. */
static double mean_seconds_in_mpi(const Query *query)
{
    if (query_unit(query) != UNIT_SECONDS || rank_group_count(query) < 2)
        return 0;

    g_autoptr(Query) whole_stacks = query_new_without_patterns(query);
    g_autofree Activity *activities = activities_by_stack(whole_stacks->code);
    g_autofree Spread *spreads =
        rank_costs_spread(whole_stacks, &(ItemMap){ACTIVITY_COUNT, activity_of, activities});
    return spreads != NULL ? spreads[ACTIVITY_IN_MPI].mean : 0;
}

static void add_serial_share(const Query *query, GArray *findings)
{
    guint process_count = 0;
    double whole = mean_seconds_of_parallel_processes(query, &process_count);
    double in_mpi = mean_seconds_in_mpi(query);
    double serial = whole - in_mpi;
    guint threads = 0;

    for (guint i = 0; i < query_regions(query)->len && process_count > 0; i++) {
        const Region *region = query_region(query, i);
        serial -= region->outermost_seconds * region->process_count / process_count;
        threads = MAX(threads, region->threads->len);
    }
    if (threads < 2 || serial < SMALLEST_SERIAL_SECONDS || serial < LARGE_SERIAL_SHARE * whole)
        return;

    double gain = serial - serial / threads;
    g_autofree char *share = unit_format(UNIT_SHARE, serial / whole);
    g_autofree char *amount = unit_format(UNIT_SECONDS, serial);
    g_autofree char *saving = unit_format(UNIT_SECONDS, gain);
    char *text = g_strdup_printf(
        in_mpi > 0 ? _("%s of the run (%s) lies outside MPI and every parallel region. Sharing "
                       "that among the threads would save up to %s.")
                   : _("%s of the run (%s) lies outside every parallel region. Sharing "
                       "that among the threads would save up to %s."),
        share, amount, saving);

    Finding finding = {"serial", _("Serial part"), "regions", text, NO_ID, NO_ID, gain};
    g_array_append_val(findings, finding);
}

/* What the imbalances leave unexplained. */
static void add_waiting(const Query *query, GArray *findings)
{
    Cost waiting = {0};
    for (StackId id = 0; id < query->code->stacks->len; id++) {
        Marker marker = code_marker_at(query->code, code_stack(query->code, id)->frame);
        if (marker == MARKER_BARRIER || marker == MARKER_LOCK)
            cost_add(&waiting, query_costs(query)->by_stack[id]);
    }

    double seconds = query_amount(query, waiting);
    for (guint i = 0; i < query_regions(query)->len; i++) {
        const Region *region = query_region(query, i);
        seconds -= region->imbalance_seconds * region->members->len;
    }
    if (query_unit(query) != UNIT_SECONDS || seconds < SMALLEST_WAITING_SECONDS ||
        seconds < LARGE_WAITING_SHARE * query_amount(query, query_total(query)))
        return;

    g_autofree char *cost = query_describe_cost(query, waiting);
    char *text =
        g_strdup_printf(_("Threads spend %s waiting at barriers and locks, more than uneven work "
                          "explains. Look for "
                          "a contended lock, very short regions, or more threads than free cores."),
                        cost);
    double gain =
        finding_seconds_of_share(query, seconds / query_amount(query, query_total(query)));
    Finding finding = {"waiting", _("Waiting"), "regions", text, NO_ID, NO_ID, gain};
    g_array_append_val(findings, finding);
}

void regions_add_findings(const Query *query, GArray *findings)
{
    if (query_regions(query)->len == 0)
        return;

    double run_seconds = uncrowded_run_seconds(query);
    for (guint i = 0; i < query_regions(query)->len; i++)
        add_imbalance(query_region(query, i), run_seconds, findings);
    add_waiting(query, findings);
    add_serial_share(query, findings);
}
