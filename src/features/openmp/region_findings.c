#include "features/openmp/region_findings.h"

#include "features/budget/budget.h"
#include "features/openmp/regions.h"
#include "features/openmp/serial_part.h"
#include "features/waiting/waiting.h"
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
#define SHORTEST_JUDGED_ENTRY_SECONDS 100e-6

#define LARGE_WAITING_SHARE 0.2
#define SHARE_THAT_IS_ALWAYS_TOLD 0.4
#define SMALLEST_WAITING_SECONDS 0.2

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
    finding.line = region->site;
    finding.advice = g_strdup(_("If the region shares out a loop, give it schedule(dynamic), with "
                                "chunks of some tens of microseconds. If the loop has few "
                                "iterations, share out the one inside it too, with collapse(2)."));
    g_array_append_val(findings, finding);
}

static const WaitSum *find_longest_wait(const Query *query)
{
    const GArray *rows = query_waiting(query)->rows;
    for (guint i = 0; i < rows->len; i++) {
        if (wait_sum_at(rows, i)->reason == WAIT_OPENMP)
            return wait_sum_at(rows, i);
    }
    return NULL;
}

/* The phrase completes "Most of all they wait ...". */
static const char *explain_wait(const WaitSum *wait, const char **advice)
{
    if (wait->name == marker_name(MARKER_LOCK)) {
        *advice = _("Do less inside critical sections and locks, or use a reduction or atomic.");
        return _("for a critical section or a lock");
    }
    if (wait->name == marker_name(MARKER_IDLE)) {
        *advice = _("Put more of the work into parallel regions, or use fewer threads. "
                    "OMP_WAIT_POLICY=passive leaves the CPUs to others meanwhile.");
        return _("for the next parallel region");
    }
    *advice = _("Look for very short regions, a thread that is blocked, or more threads than free "
                "cores.");
    return wait->name == marker_name(MARKER_BARRIER) ? _("at a barrier")
                                                     : _("for the runtime to share out work");
}

/* It costs what the imbalances leave unexplained. */
static void add_waiting(const Query *query, GArray *findings)
{
    const Budget *budget = query_budget(query);
    double whole = budget->total - budget->seconds[BUDGET_READY];
    double all = budget->seconds[BUDGET_OPENMP];
    double unexplained = all;
    for (guint i = 0; i < query_regions(query)->len; i++) {
        const Region *region = query_region(query, i);
        unexplained -= region->imbalance_seconds * region->members->len;
    }
    if (all < SMALLEST_WAITING_SECONDS ||
        (unexplained < LARGE_WAITING_SHARE * whole && all < SHARE_THAT_IS_ALWAYS_TOLD * whole))
        return;

    const WaitSum *longest = find_longest_wait(query);
    const char *advice = NULL;
    const char *how = explain_wait(longest, &advice);
    g_autofree char *cost = waiting_describe_cost(query, all);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Threads spend %s waiting or spinning in OpenMP's runtime."), cost);
    g_string_append_c(text, ' ');

    if (longest->waiter.function != NO_ID) {
        g_autofree char *place = finding_describe_site(query, &longest->waiter);
        g_string_append_printf(text, _("They wait longest %s, in %s."), how, place);
    } else {
        g_string_append_printf(text, _("They wait longest %s."), how);
    }

    Finding finding = {
        .kind = "waiting",
        .title = _("OpenMP"),
        .view = query_has_waits(query) ? "waiting" : "budget",
        .text = g_string_free(text, FALSE),
        .function = longest->waiter.function,
        .process = NO_ID,
        .seconds = budget_run_seconds(query, fmax(unexplained, 0)),
        .line = longest->waiter,
        .advice = g_strdup(advice),
    };
    g_array_append_val(findings, finding);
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

void regions_add_findings(const Query *query, GArray *findings)
{
    add_waiting(query, findings);
    if (query_regions(query)->len == 0)
        return;

    double run_seconds = uncrowded_run_seconds(query);
    for (guint i = 0; i < query_regions(query)->len; i++) {
        if (!is_held_up_by_a_blocked_thread(query, query_region(query, i)))
            add_imbalance(query_region(query, i), run_seconds, findings);
    }
    serial_part_add_finding(query, findings);
}
