/* The first screen and the first page: what was found, what ran, and what to doubt. */

#include "analysis/comparison.h"
#include "analysis/facts.h"
#include "analysis/findings.h"
#include "charts/timeline_chart.h"
#include "report/assurance.h"
#include "report/views.h"
#include "tables/lines_table.h"
#include "tables/processes_table.h"
#include "tables/routines_table.h"

#include <glib/gi18n.h>

enum {
    MOST_ROUTINES = 10,
    MOST_LINES = 6,
    MOST_PROCESSES = 8,
};

#define SMALLEST_HOT_LINE_SHARE 0.01

static gboolean always(const Analysis *analysis)
{
    return TRUE;
}

static void add_findings(Document *document, const Analysis *analysis)
{
    g_autoptr(GPtrArray) findings = findings_foremost(analysis);
    g_autofree char *rest = findings_describe_rest(analysis, findings);
    if (findings->len > 0 || analysis->comparison != NULL)
        document_add_text(document, BLOCK_HEADING, _("Findings"));
    if (analysis->comparison != NULL) {
        g_autofree char *change = comparison_describe(analysis);
        document_add_text(document, BLOCK_BULLET, change);
    }
    for (guint i = 0; i < findings->len; i++)
        document_add_text(document, BLOCK_BULLET, ((const Finding *)findings->pdata[i])->text);
    if (rest != NULL)
        document_add_text(document, BLOCK_NOTE, rest);
}

static void add_assurances(Document *document, const Analysis *analysis)
{
    g_autoptr(GArray) assurances = assurances_of(analysis);
    GArray *facts = facts_new();

    for (guint i = 0; i < assurances->len; i++) {
        const Assurance *assurance = &g_array_index(assurances, Assurance, i);
        facts_add(facts, assurance->topic,
                  g_strdup_printf(assurance->is_sound ? "%s" : _("beware: %s"), assurance->text));
    }
    document_add_text(document, BLOCK_HEADING, _("How far to trust it"));
    document_add_facts(document, facts);
}

static void add_timeline(Document *document, const Analysis *analysis)
{
    if (analysis->profile->duration <= 0)
        return;

    double height = 0;
    Chart *chart = timeline_chart_new_for_paper(analysis, &height);
    document_add_text(document, BLOCK_HEADING, _("Timeline"));
    document_add_chart(document, chart, height);
}

static void add_table(Document *document, const char *heading, Table *table, guint row_limit)
{
    if (table->items->len == 0) {
        table_free(table);
        return;
    }
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_table(document, table, row_limit);
}

/* Where the hot code has no line numbers, the few lines that are known would mislead. */
static gboolean has_hot_line(const Analysis *analysis)
{
    const GArray *lines = analysis->flat->lines;
    return lines->len > 0 && analysis_share(analysis, g_array_index(lines, LineCost, 0).self) >=
                                 SMALLEST_HOT_LINE_SHARE;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    if (options->medium == MEDIUM_PAPER) {
        add_findings(document, analysis);
        document_add_text(document, BLOCK_HEADING, _("The run"));
    }
    document_add_facts(document, facts_of_run(analysis));
    if (options->medium != MEDIUM_PAPER)
        add_findings(document, analysis);
    add_assurances(document, analysis);
    if (options->medium == MEDIUM_PAPER)
        add_timeline(document, analysis);

    add_table(document, _("Hottest routines"), routines_table_new(analysis), MOST_ROUTINES);
    if (has_hot_line(analysis))
        add_table(document, _("Hottest lines"), lines_table_new(analysis), MOST_LINES);
    if (options->medium == MEDIUM_TERMINAL)
        add_table(document, _("Processes"), processes_table_new(analysis), MOST_PROCESSES);
}

const View overview_view = {
    .name = "overview",
    .title = N_("Overview"),
    .has_data = always,
    .compose = compose,
};
