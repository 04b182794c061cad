/* The call graph. */

#include "charts/graph.h"
#include "charts/graph_layout.h"
#include "report/views.h"
#include "tables/calls_table.h"
#include "tables/routines_table.h"

#include <glib/gi18n.h>

enum {
    LOWEST_CHART = 160,
    TALLEST_CHART = 760,
    ROWS_ON_PAPER = 60,
};

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    double threshold = view_graph_threshold(options);

    if (options->medium == MEDIUM_TERMINAL || !graph_layout_is_built_in()) {
        document_add_text(document, BLOCK_BULLET,
                          graph_layout_is_built_in()
                              ? _("For the picture, add --export graph.svg or --format dot.")
                              : _("This VProf was built without graphviz, so it cannot draw the "
                                  "graph; cprof --format dot prints it."));
        document_add_table(document, calls_table_new(analysis, threshold),
                           view_row_limit(options, ROWS_ON_PAPER));
        return;
    }

    Chart *graph = graph_new(analysis, threshold);
    document_add_chart(document, graph,
                       CLAMP(graph_natural_height(graph), LOWEST_CHART, TALLEST_CHART));
    if (options->medium == MEDIUM_WINDOW)
        document_add_table(document, routines_table_new(analysis), ALL_ROWS);
}

const View graph_view = {
    .name = "graph",
    .group = N_("Time"),
    .title = N_("Call graph"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = analysis_has_samples,
    .compose = compose,
};
