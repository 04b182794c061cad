/* Memory against time for every process, and the table of processes. */

#include "features/feature.h"
#include "features/memory/growth.h"
#include "features/memory/inherited_memory.h"
#include "features/memory/leaks.h"
#include "features/memory/memory_plot.h"
#include "features/memory/namesakes.h"
#include "features/memory/processes_table.h"
#include "features/memory/resident_sizes.h"
#include "present/facts.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 320,
    ROWS_ON_PAPER = 260,
    MOST_LEAKS = 8,
    PROCESSES_IN_OVERVIEW = 8,
};

static gboolean parse_gauge(const char *option, const char *name, double *value, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        *value = gauge;
        if (g_ascii_strcasecmp(name, gauge_name(gauge)) == 0)
            return TRUE;
        g_string_append_printf(known, gauge > 0 ? ", %s" : "%s", gauge_name(gauge));
    }
    return vprof_fail(error, VPROF_ERROR_USAGE, _("there is no metric '%s'; the metrics are: %s"),
                      name, known->str);
}

static const Setting gauge_setting = {"metric",       N_("Plot this instead of resident memory"),
                                      N_("NAME"),     parse_gauge,
                                      GAUGE_RESIDENT, &views_group};

static void add_leaks(Document *document, const Query *query)
{
    const GArray *leaks = findings_of(query, leaks_add_findings);
    for (guint i = 0; i < MIN(leaks->len, MOST_LEAKS); i++)
        finding_add_to_document(document, finding_at(leaks, i));
}

/* The terminal's stand-in for the plot of another gauge. */
static void add_highest_values(Document *document, const Query *query, Gauge gauge)
{
    GArray *facts = facts_new();

    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        double highest = process_highest_between(process, gauge, query->from, query->to);
        facts_add(facts, process->label, unit_format(gauge_unit(gauge), highest));
    }

    g_autofree char *heading = g_strdup_printf(_("%s, at its highest"), gauge_title(gauge));
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_facts(document, facts);
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    Gauge gauge = (Gauge)options_get(options, &gauge_setting);

    add_leaks(document, query);
    if (query_has_curves(query) && query_most_readings(query) < GROWTH_FEWEST_READINGS)
        document_add_text(document, BLOCK_BULLET,
                          _("There are too few readings to look for leaks."));
    if (query_has_curves(query))
        document_add_chart(document, memory_plot_new(query, gauge), CHART_HEIGHT);
    else
        document_add_text(document, BLOCK_BULLET, _(VIEW_WITHOUT_CURVES));
    document_add_table(document, processes_table_new(query),
                       view_row_limit(options, ROWS_ON_PAPER));

    if (options->medium != MEDIUM_WINDOW && query->processes->len > 1) {
        g_autofree char *peak = facts_describe_job_peak(query);
        g_autofree char *note = g_strdup_printf(_("All together, at their peak: %s"), peak);
        document_add_text(document, BLOCK_NOTE, note);
    }
    if (options->medium == MEDIUM_TERMINAL && gauge != GAUGE_RESIDENT)
        add_highest_values(document, query, gauge);
}

static void add_to_overview(Document *document, const Query *query, const ViewOptions *options)
{
    if (options->medium == MEDIUM_TERMINAL)
        document_add_titled_table(document, _("Processes"), processes_table_new(query),
                                  PROCESSES_IN_OVERVIEW);
}

static Chart *overview_chart(const Query *query)
{
    return query_has_curves(query) ? memory_plot_new(query, GAUGE_RESIDENT) : NULL;
}

static void list_gauges(const ShownView *view, GArray *choices)
{
    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        choices_add(choices, g_strdup(gauge_title(gauge)), gauge);
}

static void plot_gauge(ShownView *view, double gauge)
{
    memory_plot_set_gauge(view->chart, (Gauge)gauge);
}

static void show_sum(ShownView *view, double shows)
{
    memory_plot_show_sum(view->chart, shows != 0);
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Plot"), NULL, &gauge_setting, plot_gauge, list_gauges,
     .is_offered = shown_view_has_chart},
    {CONTROL_SWITCH, N_("_Sum"), N_("Add a curve for all processes together"), .apply = show_sum,
     .is_offered = shown_view_has_chart},
    {0},
};

static const View memory_view = {
    .name = "memory",
    .lists_processes = TRUE,
    .section = SECTION_MEMORY,
    .title = N_("Memory"),
    .without_data = VIEW_WITHOUT_READINGS,
    .has_data = query_has_readings,
    .compose = compose,
    .in_report = {.chart_height = 190, .rows = 4},
    .controls = controls,
    .overview_chart = overview_chart,
    .add_to_overview = add_to_overview,
};

static void prepare(Profile *profile)
{
    inherited_memory_drop(profile);
    resident_sizes_complete(profile);
    namesakes_relabel(profile);
}

const Feature memory_feature = {
    .views = (const View *const[]){&memory_view, NULL},
    .settings = (const Setting *const[]){&gauge_setting, NULL},
    .lists = (const ReportList[]){{"processes", processes_list_new}, {0}},
    .find = leaks_add_findings,
    .prepare = prepare,
};
