/* This run against its baseline: a differential flame graph, and the change of each routine. */

#include "analysis/comparison.h"
#include "charts/flame.h"
#include "report/views.h"
#include "tables/changes_table.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 400,
    ROWS_ON_PAPER = 40,
};

static gboolean has_data(const Analysis *analysis)
{
    return analysis->comparison != NULL;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    g_autofree char *summary = comparison_describe(analysis);
    document_add_text(document, BLOCK_BULLET, summary);
    if (analysis->comparison->obstacle != NULL)
        return;

    document_add_chart(document, flame_new_differential(analysis), CHART_HEIGHT);
    document_add_table(document, changes_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));
}

const View compare_view = {
    .name = "compare",
    .group = N_("Time"),
    .title = N_("Compare"),
    .without_data = N_("There is no baseline to compare with. Give one with --baseline OLD, or in "
                       "the window with Open, Compare With a Baseline."),
    .has_data = has_data,
    .compose = compose,
};
