/* Memory against time for every process, and the table of processes. */

#include "analysis/facts.h"
#include "analysis/findings.h"
#include "analysis/growth.h"
#include "charts/memory_plot.h"
#include "report/views.h"
#include "tables/processes_table.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 320,
    ROWS_ON_PAPER = 260,
    MOST_LEAKS = 8,
};

static void add_leaks(Document *document, const Analysis *analysis)
{
    guint count = 0;

    for (guint i = 0; i < analysis->findings->len && count < MOST_LEAKS; i++) {
        const Finding *finding = analysis_finding(analysis, i);
        if (strcmp(finding->kind, "leak") == 0) {
            document_add_text(document, BLOCK_BULLET, finding->text);
            count++;
        }
    }
}

/* The terminal's stand-in for the plot of another metric. */
static void add_highest_values(Document *document, const Analysis *analysis, Metric metric)
{
    GArray *facts = facts_new();

    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        double highest = process_highest_between(process, metric, analysis->from, analysis->to);
        facts_add(facts, process->label, unit_format(metric_unit(metric), highest));
    }

    g_autofree char *heading = g_strdup_printf(_("%s, at its highest"), metric_title(metric));
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_facts(document, facts);
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    add_leaks(document, analysis);
    if (analysis_has_curves(analysis) && analysis_most_readings(analysis) < GROWTH_FEWEST_READINGS)
        document_add_text(document, BLOCK_BULLET,
                          _("There are too few readings to look for leaks."));
    if (analysis_has_curves(analysis))
        document_add_chart(document, memory_plot_new(analysis, options->metric), CHART_HEIGHT);
    else
        document_add_text(document, BLOCK_BULLET, _(VIEW_WITHOUT_CURVES));
    document_add_table(document, processes_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));

    if (options->medium != MEDIUM_WINDOW && analysis->processes->len > 1) {
        g_autofree char *peak = facts_describe_job_peak(analysis);
        g_autofree char *note = g_strdup_printf(_("All together, at their peak: %s"), peak);
        document_add_text(document, BLOCK_NOTE, note);
    }
    if (options->medium == MEDIUM_TERMINAL && options->metric != METRIC_RESIDENT)
        add_highest_values(document, analysis, options->metric);
}

const View memory_view = {
    .name = "memory",
    .lists_processes = TRUE,
    .group = N_("Memory and I/O"),
    .title = N_("Memory"),
    .without_data = VIEW_WITHOUT_READINGS,
    .has_data = analysis_has_readings,
    .compose = compose,
};
