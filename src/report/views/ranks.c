/* How evenly the ranks of a parallel job share the work. */

#include "charts/rank_map.h"
#include "report/views.h"
#include "tables/ranks_table.h"

#include <glib/gi18n.h>

enum {
    RANKS_ON_PAPER = 64,
};

static gboolean has_data(const Analysis *analysis)
{
    return analysis->ranks != NULL;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    view_add_own_findings(document, analysis, "ranks");
    document_add_chart(document, rank_map_new(analysis), rank_map_natural_height(analysis));
    document_add_table(document, rank_routines_table_new(analysis), ALL_ROWS);
    if (options->medium == MEDIUM_WINDOW)
        return;

    document_add_text(document, BLOCK_HEADING, _("By rank"));
    document_add_table(document, ranks_table_new(analysis),
                       view_row_limit(options, RANKS_ON_PAPER));
}

const View ranks_view = {
    .name = "ranks",
    .group = N_("Parallel"),
    .title = N_("Ranks"),
    .without_data =
        N_("There are not several ranks here. Record an MPI job with: mpirun -np 4 vmon "
           "PROGRAM"),
    .has_data = has_data,
    .compose = compose,
};
