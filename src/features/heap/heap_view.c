/* Who holds the heap, over time and at its peak. */

#include "features/heap/churn.h"
#include "features/heap/heap_chart.h"
#include "features/heap/owner_stacks.h"
#include "features/heap/owners_table.h"
#include "features/heap/peak_finding.h"
#include "features/heap/resident_parts.h"
#include "features/heap/totals.h"
#include "features/registry.h"
#include "present/facts.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    CHART_HEIGHT = 300,
    ROWS_ON_PAPER = 25,
    CHART_HEIGHT_IN_REPORT = 190,
    ROWS_IN_REPORT = 4,
    MOST_FINDINGS = 6,
};

#define SMALLEST_REPORTED_BYTES (8.0 * 1024 * 1024)

static gboolean parse_moment(const char *option, const char *text, double *value, GError **error)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0' && isfinite(*value) && *value >= 0) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("%s takes the seconds since the run started, as 2.5"), option);
}

static const Setting moment_setting = {"at",          N_("List the heap's owners at this time"),
                                       N_("SECONDS"), parse_moment,
                                       NAN,           &views_group};

/* The peak itself would not do: it is the moment of an allocation, before any page is touched. */
static double find_most_resident_time(const Query *query)
{
    const Process *process =
        profile_process(query->profile, query_heap_totals(query)->largest_process);
    double time = query_heap_totals(query)->largest_peak_time;
    double highest = 0;

    for (guint i = 0; i < process->readings->len; i++) {
        const Reading *reading = process_reading(process, i);
        double own_time = process->start + reading->time;
        if (own_time >= query->from && own_time <= query->to &&
            reading->values[GAUGE_RESIDENT] > highest) {
            highest = reading->values[GAUGE_RESIDENT];
            time = own_time;
        }
    }
    return resident_peak_time(query, time);
}

static void add_resident_parts(Document *document, const Query *query, double moment)
{
    double time = isnan(moment) ? find_most_resident_time(query) : moment;
    ResidentParts parts = resident_parts_at(query_owners(query), time);
    GArray *facts = facts_new();

    for (ResidentPart part = 0; part < PART_COUNT; part++) {
        char *bytes = resident_part_describe(&parts, part);
        if (bytes != NULL)
            facts_add(facts, resident_part_title(part), bytes);
    }

    g_autofree char *when = unit_format(UNIT_SECONDS, time);
    g_autofree char *heading =
        g_strdup_printf(query_heap_totals(query)->process_count > 1
                            ? _("From the heap to resident memory, at %s, summed over processes")
                            : _("From the heap to resident memory, at %s"),
                        when);
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_facts(document, facts);
}

static void add_totals(Document *document, const HeapTotals *totals)
{
    GArray *facts = facts_new();
    facts_add(facts, totals->process_count > 1 ? _("Sum of the peaks") : _("At the peak"),
              holding_describe(&totals->all.peak));
    facts_add(facts, _("Held at the end"), holding_describe(&totals->all.leaked));
    facts_add(facts, _("Allocated in all"), holding_describe(&totals->all.allocated));
    document_add_facts(document, facts);
}

static void mark(Chart *chart, double moment)
{
    const HeapTotals *totals = query_heap_totals(chart->query);
    double peak_time = totals->process_count == 1 ? totals->largest_peak_time : NAN;
    heap_chart_mark(chart, isnan(moment) ? peak_time : moment, isnan(moment));
}

static void add_findings(Document *document, const Query *query)
{
    const GArray *findings = query_findings(query);
    for (guint i = 0, count = 0; i < findings->len && count < MOST_FINDINGS; i++) {
        if (strcmp(finding_at(findings, i)->view, "heap") == 0) {
            finding_add_to_document(document, finding_at(findings, i));
            count++;
        }
    }
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    double moment = options_get(options, &moment_setting);
    Chart *chart = heap_chart_new(query);
    mark(chart, moment);

    /* The window has little room, and reads the parts out under the pointer. */
    add_findings(document, query);
    if (options->medium != MEDIUM_WINDOW)
        add_totals(document, query_heap_totals(query));
    document_add_chart(document, chart, CHART_HEIGHT);
    if (options->medium != MEDIUM_WINDOW && resident_parts_are_known(query))
        add_resident_parts(document, query, moment);

    g_autofree char *when = unit_format(UNIT_SECONDS, moment);
    g_autofree char *heading =
        isnan(moment) ? g_strdup(_("Owners")) : g_strdup_printf(_("Owners at %s"), when);
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_table(document, owners_table_new(query, moment),
                       view_row_limit(options, ROWS_ON_PAPER));
}

/* A small heap is not worth the page. */
static void add_to_report(Document *document, const Query *query, const ViewOptions *options)
{
    if (query_heap_totals(query)->largest_touched < SMALLEST_REPORTED_BYTES)
        return;

    Chart *chart = heap_chart_new(query);
    Table *table = owners_table_new(query, NAN);
    mark(chart, NAN);
    if (!options->is_for_browser)
        table_hide_columns(table, COLUMN_IS_MINOR);
    document_add_chart(document, chart, CHART_HEIGHT_IN_REPORT);
    document_add_table(document, table, ROWS_IN_REPORT);
}

static void show_moment(ShownView *view, double moment)
{
    options_set(view->options, &moment_setting, moment);
    mark(view->chart, moment);
    view->new_table = owners_table_new(view->query, moment);
}

static void show_pointed_moment(ShownView *view)
{
    double moment = heap_chart_pointed_time(view->chart);
    if (!isnan(moment) && moment != options_get(view->options, &moment_setting))
        show_moment(view, moment);
}

static void show_peak(ShownView *view, double unused)
{
    show_moment(view, NAN);
}

static const Control controls[] = {
    {CONTROL_BUTTON, N_("At the _Peak"),
     N_("List the owners at the peak. Click the chart for those at any other time"),
     .apply = show_peak, .is_offered = shown_view_has_chart},
    {0},
};

static const View heap_view = {
    .name = "heap",
    .section = SECTION_MEMORY,
    .title = N_("Heap"),
    .without_data =
        N_("There is no heap profile here. vmon PROGRAM records one, unless the program "
           "is static, sanitized, or has an allocator of its own built in."),
    .has_data = query_has_heap_profile,
    .compose = compose,
    .in_report = {.compose = add_to_report},
    .controls = controls,
    .pick_in_chart = show_pointed_moment,
};

static void find(const Query *query, GArray *findings)
{
    if (!query_has_heap_profile(query))
        return;
    peak_add_finding(query, findings);
    churn_add_finding(query, findings);
}

static void prepare(Profile *profile)
{
    profile->allocator_transform = &owner_stacks_transform;
}

const Feature heap_feature = {
    .views = (const View *const[]){&heap_view, NULL},
    .settings = (const Setting *const[]){&moment_setting, NULL},
    .find = find,
    .prepare = prepare,
};
