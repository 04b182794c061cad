/* This run against its baseline: a differential flame graph, and the change of each routine. */

#include "features/compare/changes_table.h"
#include "features/compare/comparison.h"
#include "features/tree/tree.h"
#include "present/view.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    CHART_HEIGHT = 400,
    ROWS_ON_PAPER = 40,
};

#define FAINTEST_CHANGE 0.3

static gboolean has_data(const Query *query)
{
    return query->profile->baseline != NULL;
}

static Colour colour_of_change(const Query *query, const Theme *theme, NodeId node)
{
    const Change *change = &query_comparison(query)->by_node[node];
    double difference = change_difference(change);
    if (!change_is_real(change))
        return colour_blend(theme->other, theme->background, 0.45);

    double strength = fabs(difference) / fmax(change->before, change->after);
    return colour_blend(theme->background,
                        theme_series(theme, difference > 0 ? COLOUR_SLOWER : COLOUR_FASTER),
                        FAINTEST_CHANGE + (1 - FAINTEST_CHANGE) * strength);
}

static void read_out_change(const Query *query, NodeId node, Readout *readout)
{
    const Change *change = &query_comparison(query)->by_node[node];
    readout_add(readout, _("In the baseline"), unit_format(query_unit(query), change->before));
    readout_add(readout, _("Change"), change_describe(change, query_unit(query)));
    readout_add(readout, _("Verdict"), g_strdup(_(change_verdict(change))));
}

static const FlameColouring by_change = {
    colour_of_change, read_out_change,
    N_("; red is slower than the baseline, blue faster, grey noise")};

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    g_autofree char *summary = comparison_describe(query);
    document_add_text(document, BLOCK_BULLET, summary);
    if (query_comparison(query)->obstacle != NULL)
        return;

    document_add_chart(document, flame_new_coloured(query, &by_change), CHART_HEIGHT);
    document_add_table(document, changes_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
}

const View compare_view = {
    .name = "compare",
    .section = SECTION_COMPARE,
    .title = N_("Compare"),
    .without_data = N_("There is no baseline to compare with. Give one with --baseline OLD, or in "
                       "the window with Compare."),
    .has_data = has_data,
    .compose = compose,
    .in_report = {.chart_height = 200, .rows = 8},
    .headline = comparison_describe,
    .headline_title = N_("Change"),
};
