/* What the parallel regions have to tell: uneven shares, and too little of the run in them. */

#include "analysis/abbreviation.h"
#include "analysis/findings.h"
#include "analysis/ranks.h"
#include "analysis/regions.h"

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

static double uncrowded_run_seconds(const Analysis *analysis)
{
    double most_cpu_seconds = 0;
    for (guint i = 0; i < analysis->processes->len; i++)
        most_cpu_seconds =
            fmax(most_cpu_seconds, process_cpu_seconds(analysis_process(analysis, i)));
    return fmin(analysis->to - analysis->from, most_cpu_seconds);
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

static double mean_seconds_of_parallel_processes(const Analysis *analysis, guint *count)
{
    double sum = 0;
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        if (process->regions->len == 0 || process->is_partly_measured)
            continue;
        sum += fmin(process_end(process), analysis->to) - fmax(process->start, analysis->from);
        (*count)++;
    }
    return *count > 0 ? sum / *count : 0;
}

/* MPI spins as it waits, so its CPU time is near its elapsed time. */
static double mean_seconds_in_mpi(const Analysis *analysis)
{
    const Ranks *ranks = analysis->ranks;
    if (ranks == NULL || analysis_unit(analysis) != UNIT_SECONDS)
        return 0;

    double sum = 0;
    for (guint i = 0; i < ranks->ranks->len; i++)
        sum += ranks_rank(ranks, i)->amounts[ACTIVITY_IN_MPI];
    return sum / ranks->ranks->len;
}

static void add_serial_share(const Analysis *analysis, GArray *findings)
{
    guint process_count = 0;
    double whole = mean_seconds_of_parallel_processes(analysis, &process_count);
    double in_mpi = mean_seconds_in_mpi(analysis);
    double serial = whole - in_mpi;
    guint threads = 0;

    for (guint i = 0; i < analysis->regions->len && process_count > 0; i++) {
        const Region *region = analysis_region(analysis, i);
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
static void add_waiting(const Analysis *analysis, GArray *findings)
{
    Cost waiting = {0};
    for (StackId id = 0; id < analysis->code->stacks->len; id++) {
        Marker marker = code_marker_at(analysis->code, code_stack(analysis->code, id)->location);
        if (marker == MARKER_BARRIER || marker == MARKER_LOCK)
            cost_add(&waiting, analysis->costs->by_stack[id]);
    }

    double seconds = analysis_amount(analysis, waiting);
    for (guint i = 0; i < analysis->regions->len; i++) {
        const Region *region = analysis_region(analysis, i);
        seconds -= region->imbalance_seconds * region->members->len;
    }
    if (analysis_unit(analysis) != UNIT_SECONDS || seconds < SMALLEST_WAITING_SECONDS ||
        seconds < LARGE_WAITING_SHARE * analysis_amount(analysis, analysis->costs->total))
        return;

    g_autofree char *cost = analysis_describe_cost(analysis, waiting);
    char *text =
        g_strdup_printf(_("Threads spend %s waiting at barriers and locks, more than uneven work "
                          "explains. Look for "
                          "a contended lock, very short regions, or more threads than free cores."),
                        cost);
    double gain = finding_seconds_of_share(
        analysis, seconds / analysis_amount(analysis, analysis->costs->total));
    Finding finding = {"waiting", _("Waiting"), "regions", text, NO_ID, NO_ID, gain};
    g_array_append_val(findings, finding);
}

void regions_add_findings(const Analysis *analysis, GArray *findings)
{
    if (analysis->regions->len == 0)
        return;

    double run_seconds = uncrowded_run_seconds(analysis);
    for (guint i = 0; i < analysis->regions->len; i++)
        add_imbalance(analysis_region(analysis, i), run_seconds, findings);
    add_waiting(analysis, findings);
    add_serial_share(analysis, findings);
}
