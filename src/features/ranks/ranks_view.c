/* How evenly the ranks of a parallel job share the work. */

#include "features/budget/budget.h"
#include "features/feature.h"
#include "features/ranks/rank_map.h"
#include "features/ranks/ranks.h"
#include "features/ranks/ranks_table.h"

#include <glib/gi18n.h>

enum {
    RANKS_ON_PAPER = 64,
};

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    findings_add_to_document(document, findings_of(query, ranks_add_finding), "ranks");
    document_add_chart(document, rank_map_new(query), rank_map_natural_height(query));
    if (metric_means(query->metric, MEANING_CPU) && query_has_waits(query))
        document_add_text(document, BLOCK_NOTE,
                          _("These are CPU times. The time budget has each rank's elapsed time, "
                            "with its waits."));
    document_add_table(document, rank_routines_table_new(query), ALL_ROWS);
    if (options->medium == MEDIUM_WINDOW)
        return;

    document_add_text(document, BLOCK_HEADING, _("By rank"));
    document_add_table(document, ranks_table_new(query), view_row_limit(options, RANKS_ON_PAPER));
}

static const View ranks_view = {
    .name = "ranks",
    .section = SECTION_PARALLEL,
    .title = N_("Ranks"),
    .without_data =
        N_("There are not several ranks here. Record an MPI job with: mpirun -np 4 vmon "
           "PROGRAM"),
    .has_data = query_has_ranks,
    .compose = compose,
    .in_report = {.chart_height = 170, .rows = 5},
};

const Feature ranks_feature = {
    .views = (const View *const[]){&ranks_view, NULL},
    .find = ranks_add_finding,
    .check = ranks_check_one_job,
};
