#include "features/openmp/region_findings.h"

#include "features/budget/budget.h"
#include "features/openmp/regions.h"
#include "features/openmp/runtime_waits.h"
#include "features/openmp/serial_part.h"
#include "model/abbreviation.h"
#include "present/finding.h"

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
#define SHORT_ENTRY_SECONDS 100e-6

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

static gboolean is_short(const Region *region)
{
    return uncrowded_seconds(region) < SHORT_ENTRY_SECONDS * region->entries;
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
           (region->imbalance_seconds < SMALLEST_CHANGING_IMBALANCE * seconds || is_short(region));
}

/* Work by CPU time would then blame a thread that waits. */
static gboolean is_held_up_by_a_blocked_thread(const Query *query, const Region *region)
{
    const RegionMember *last = NULL;
    for (guint i = 0; i < region->members->len; i++) {
        const RegionMember *member = &g_array_index(region->members, RegionMember, i);
        last = last == NULL || member->work_seconds > last->work_seconds ? member : last;
    }

    const Thread *blocked =
        last != NULL
            ? budget_blocked_straggler(query, profile_process(query->profile, last->process))
            : NULL;
    return blocked != NULL && blocked->tid == last->tid;
}

static gboolean is_imbalanced(const Query *query, const Region *region, double run_seconds)
{
    double gain = region->imbalance_seconds;
    return region->threads->len >= 2 && gain >= SMALLEST_IMBALANCE_SECONDS &&
           gain >= SMALLEST_IMBALANCE_OF_RUN * run_seconds && !is_jitter(region) &&
           !is_held_up_by_a_blocked_thread(query, region);
}

static void add_imbalance(const Region *region, GArray *findings)
{
    double gain = region->imbalance_seconds;
    g_autofree char *name = abbreviate_to(region->name, LONGEST_NAME);
    g_autofree char *saving = unit_format(UNIT_SECONDS, gain);
    g_autofree char *extremes = describe_extremes(region);
    char *text = g_strdup_printf(_("Even shares would save %s in the parallel region in %s: %s."),
                                 saving, name, extremes);

    Finding finding = {"imbalance", _("Imbalance"), "regions", text, region->function, NO_ID, gain};
    finding.line = region->site;
    finding.advice = g_strdup(_("If the region shares out a loop, give it schedule(dynamic), with "
                                "chunks of some tens of microseconds. If the loop has few "
                                "iterations, share out the one inside it too, with collapse(2)."));
    g_array_append_val(findings, finding);
}

/* An imbalance is in CPU time. The others wait longer if the busy thread has to share its CPU. */
static double wait_for_imbalance(const Region *region)
{
    const RegionMember *busiest = NULL;
    for (guint i = 0; i < region->members->len; i++) {
        const RegionMember *member = &g_array_index(region->members, RegionMember, i);
        if (member->work_cpu_seconds > (busiest != NULL ? busiest->work_cpu_seconds : 0))
            busiest = member;
    }

    double slowdown = busiest != NULL ? busiest->work_seconds / busiest->work_cpu_seconds : 1;
    return region->imbalance_seconds * region->members->len * fmax(slowdown, 1);
}

static double sum_waits(const Region *region)
{
    double seconds = 0;
    for (guint i = 0; i < region->members->len; i++)
        seconds += g_array_index(region->members, RegionMember, i).wait_seconds;
    return seconds;
}

void regions_add_findings(const Query *query, GArray *findings)
{
    double run_seconds = uncrowded_run_seconds(query);
    WaitCauses causes = {0};

    for (guint i = 0; i < query_regions(query)->len; i++) {
        const Region *region = query_region(query, i);
        if (is_imbalanced(query, region, run_seconds)) {
            add_imbalance(region, findings);
            causes.imbalances += wait_for_imbalance(region);
            causes.largest_saving = fmax(causes.largest_saving, region->imbalance_seconds);
            continue;
        }

        causes.other_imbalances += region->imbalance_seconds * region->members->len;
        if (is_held_up_by_a_blocked_thread(query, region))
            causes.blocked_threads += sum_waits(region);
        else if (is_short(region))
            causes.short_regions += sum_waits(region);
    }

    runtime_waits_add_finding(query, &causes, findings);
    if (query_regions(query)->len > 0)
        serial_part_add_finding(query, findings);
}
