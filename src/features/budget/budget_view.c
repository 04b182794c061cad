/* The time budget of the whole run, of each rank and of each thread. */

#include "features/budget/budget_chart.h"
#include "features/budget/budget_tables.h"
#include "features/budget/idle_waits.h"
#include "features/budget/imbalance.h"
#include "features/feature.h"
#include "present/facts.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    ROWS_ON_PAPER = 64,
    BAR_LENGTH = 30,
};

#define SMALLEST_SHOWN_SHARE 0.001

static GArray *list_kinds(const Query *query)
{
    const Budget *budget = query_budget(query);
    GArray *facts = facts_new();

    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        double share = budget_share(budget, kind);
        if (share < SMALLEST_SHOWN_SHARE)
            continue;

        g_autofree char *percentage = unit_format(UNIT_SHARE, share);
        g_autofree char *seconds = unit_format(UNIT_SECONDS, budget->seconds[kind]);
        g_autofree char *bar = g_strnfill(lround(share * BAR_LENGTH), '#');
        facts_add(facts, budget_kind_title(kind),
                  g_strdup_printf("%6s  %9s  %s", percentage, seconds, bar));
    }
    return facts;
}

static char *describe_scope(const Query *query)
{
    guint working = budget_count_working_threads(query);
    g_autofree char *total = unit_format(UNIT_SECONDS, query_budget(query)->total);
    if (!query_has_waits(query))
        return g_strdup_printf(_("Of %s in all. Waits were not recorded, so they are unknown."),
                               total);
    return g_strdup_printf(
        ngettext("Of %s in %u working thread.", "Of %s, summed over %u working threads.", working),
        total, working);
}

static void add_scope(Document *document, const Query *query)
{
    g_autofree char *scope = describe_scope(query);
    document_add_text(document, BLOCK_NOTE, scope);
}

void budget_add_to_document(Document *document, const Query *query, const ViewOptions *options)
{
    if (!query_has_budget(query) || query_budget(query)->total <= 0)
        return;

    document_add_text(document, BLOCK_HEADING, _("Time budget"));
    if (options->medium == MEDIUM_TERMINAL)
        document_add_facts(document, list_kinds(query));
    else
        document_add_chart(document, budget_chart_new(query), BUDGET_CHART_HEIGHT);
    add_scope(document, query);
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    gboolean has_ranks = query_budget_ranks(query)->len >= 2;
    guint limit = view_row_limit(options, ROWS_ON_PAPER);
    double height = 0;
    Chart *chart = budget_chart_new_with_parts(
        query, has_ranks ? query_budget_ranks(query) : query_budget_threads(query), &height);

    findings_add_to_document(document, findings_of(query, imbalance_add_findings), "budget");
    if (options->medium == MEDIUM_TERMINAL)
        document_add_facts(document, list_kinds(query));
    document_add_chart(document, chart, height);
    add_scope(document, query);

    if (options->medium == MEDIUM_WINDOW) {
        document_add_table(
            document, has_ranks ? budget_ranks_table_new(query) : budget_threads_table_new(query),
            limit);
        return;
    }
    if (has_ranks)
        document_add_titled_table(document, _("By rank"), budget_ranks_table_new(query), limit);
    document_add_titled_table(document, _("By thread"), budget_threads_table_new(query), limit);
}

static const View budget_view = {
    .name = "budget",
    .section = SECTION_SUMMARY,
    .title = N_("Time budget"),
    .without_data = N_("These files do not say how long threads lived or why they waited. Record "
                       "the program with: vmon PROGRAM"),
    .has_data = query_has_budget,
    .compose = compose,
};

const Feature budget_feature = {
    .views = (const View *const[]){&budget_view, NULL},
    .lists = (const ReportList[]){{"budget", budget_list_new}, {0}},
    .find = imbalance_add_findings,
    .prepare = idle_waits_mark,
};
