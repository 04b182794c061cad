/* OpenMP's parallel regions, and the counts of a trigger. */

#include "analysis/span.h"
#include "charts/region_bars.h"
#include "report/views.h"
#include "tables/counts_table.h"
#include "tables/regions_table.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 100,
};

static gboolean has_data(const Analysis *analysis)
{
    return analysis->regions->len > 0 || analysis->span != NULL;
}

static void add_regions(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    document_add_chart(document, region_bars_new(analysis), region_bars_natural_height(analysis));
    document_add_table(document, regions_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));
}

/* The window has room for one table, and a switch between the two. */
static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    gboolean has_regions = analysis->regions->len > 0;
    gboolean has_counts = analysis->span != NULL && analysis->span->counts->len > 0;
    view_add_own_findings(document, analysis, "regions");

    if (has_counts && (options->medium != MEDIUM_WINDOW || !has_regions)) {
        document_add_text(document, BLOCK_HEADING, _("Exact counts"));
        document_add_table(document, counts_table_new(analysis),
                           view_row_limit(options, ROWS_ON_PAPER));
    }
    if (has_counts && has_regions)
        document_add_text(document, BLOCK_HEADING, _("Parallel regions"));
    if (has_regions)
        add_regions(document, analysis, options);
}

const View regions_view = {
    .name = "regions",
    .group = N_("Parallel"),
    .title = N_("Regions"),
    .without_data =
        N_("No OpenMP region ran here, and nothing was counted. To measure one "
           "function in all threads: vmon --trigger FUNCTION --count task-clock PROGRAM"),
    .has_data = has_data,
    .compose = compose,
};
