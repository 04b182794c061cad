/* OpenMP's parallel regions, and the counts of a trigger. */

#include "features/feature.h"
#include "features/openmp/counts_table.h"
#include "features/openmp/openmp_names.h"
#include "features/openmp/openmp_stacks.h"
#include "features/openmp/region_bars.h"
#include "features/openmp/region_findings.h"
#include "features/openmp/regions_list.h"
#include "features/openmp/regions_table.h"
#include "features/openmp/trigger_totals.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 100,
};

static gboolean has_data(const Query *query)
{
    return query_regions(query)->len > 0 || query_trigger_totals(query) != NULL;
}

static void find(const Query *query, GArray *findings)
{
    trigger_totals_add_finding(query, findings);
    regions_add_findings(query, findings);
}

static gboolean has_counts(const Query *query)
{
    return query_trigger_totals(query) != NULL && query_trigger_totals(query)->counts->len > 0;
}

static void add_regions(Document *document, const Query *query, const ViewOptions *options)
{
    document_add_chart(document, region_bars_new(query), region_bars_natural_height(query));
    document_add_table(document, regions_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
}

/* The window has room for one table, and a switch between the two. */
static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    gboolean has_regions = query_regions(query)->len > 0;

    findings_add_to_document(document, findings_of(query, find), "regions");

    if (has_counts(query) && (options->medium != MEDIUM_WINDOW || !has_regions)) {
        document_add_text(document, BLOCK_HEADING, _("Exact counts"));
        document_add_table(document, counts_table_new(query),
                           view_row_limit(options, ROWS_ON_PAPER));
    }
    if (has_counts(query) && has_regions)
        document_add_text(document, BLOCK_HEADING, _("Parallel regions"));
    if (has_regions)
        add_regions(document, query, options);
}

static gboolean has_both(const ShownView *view)
{
    return query_regions(view->query)->len > 0 && has_counts(view->query);
}

/* The chart shows regions, and knows nothing of the other table's rows. */
static void show_counts(ShownView *view, double shows)
{
    view->hides_chart = shows != 0;
    view->new_table = shows != 0 ? counts_table_new(view->query) : regions_table_new(view->query);
}

static const Control controls[] = {
    {CONTROL_SWITCH, N_("Exact _Counts"), .apply = show_counts, .is_offered = has_both},
    {0},
};

static const View regions_view = {
    .name = "regions",
    .section = SECTION_PARALLEL,
    .title = N_("Regions"),
    .without_data =
        N_("No OpenMP region ran here, and nothing was counted. To measure one "
           "function in all threads: vmon --trigger FUNCTION --count task-clock PROGRAM"),
    .has_data = has_data,
    .compose = compose,
    .in_report = {.rows = 9},
    .controls = controls,
};

static void prepare(Profile *profile)
{
    openmp_name_bodies(profile);
    openmp_prepare_stacks(profile);
}

const Feature openmp_feature = {
    .views = (const View *const[]){&regions_view, NULL},
    .lists = (const ReportList[]){{"regions", regions_list_new}, {0}},
    .find = find,
    .prepare = prepare,
    .check = trigger_totals_check,
};
