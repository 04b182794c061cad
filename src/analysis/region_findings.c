/* What the parallel regions have to tell: uneven shares, and too little of the run in them. */

#include "analysis/findings.h"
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

#define LARGE_SERIAL_SHARE 0.5
#define SMALLEST_SERIAL_SECONDS 0.5

/* By CPU time, as the imbalance is. */
static char *describe_extremes(const Region *region)
{
    g_autofree double *work = g_new0(double, region->threads->len);
    for (guint i = 0; i < region->members->len; i++) {
        const RegionMember *member = &g_array_index(region->members, RegionMember, i);
        work[member->number] += member->work_cpu_seconds / region->process_count;
    }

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
    return g_strdup_printf(_("thread %u works for %s, and thread %u for %s"), busiest, most, idlest,
                           least);
}

static void add_imbalance(const Analysis *analysis, const Region *region, GArray *findings)
{
    double gain = region->imbalance_seconds;
    if (region->threads->len < 2 || gain < SMALLEST_IMBALANCE_SECONDS ||
        gain < SMALLEST_IMBALANCE_OF_REGION * region->seconds ||
        gain < SMALLEST_IMBALANCE_OF_RUN * (analysis->to - analysis->from))
        return;

    g_autofree char *name = text_shorten(region->name, LONGEST_NAME);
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

static void add_serial_share(const Analysis *analysis, GArray *findings)
{
    guint process_count = 0;
    double whole = mean_seconds_of_parallel_processes(analysis, &process_count);
    double serial = whole;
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
    char *text = g_strdup_printf(_("%s of the run (%s) lies outside every parallel region. Sharing "
                                   "that among the threads would save up to %s."),
                                 share, amount, saving);

    Finding finding = {"serial", _("Serial part"), "regions", text, NO_ID, NO_ID, gain};
    g_array_append_val(findings, finding);
}

void regions_add_findings(const Analysis *analysis, GArray *findings)
{
    for (guint i = 0; i < analysis->regions->len; i++)
        add_imbalance(analysis, analysis_region(analysis, i), findings);
    add_serial_share(analysis, findings);
}
