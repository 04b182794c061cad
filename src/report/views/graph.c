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
    WIDTH_ON_PAPER = 680,
    ROWS_ON_PAPER = 60,
};

#define HIGHEST_AUTOMATIC_THRESHOLD 0.04

/* Paper cannot be zoomed, so there the usual threshold rises until the names can be read. */
static Chart *make_graph(const Analysis *analysis, const ViewOptions *options)
{
    double threshold = view_graph_threshold(options);
    FunctionId focus = options->has_focus ? options->focus : NO_ID;
    gboolean may_rise = options->medium == MEDIUM_PAPER && options->least_share <= 0;
    Chart *graph = graph_new(analysis, threshold, focus);

    while (may_rise && threshold < HIGHEST_AUTOMATIC_THRESHOLD &&
           !graph_is_legible_in(graph, WIDTH_ON_PAPER, TALLEST_CHART)) {
        chart_free(graph);
        threshold *= 2;
        graph = graph_new(analysis, threshold, focus);
    }
    return graph;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    if (options->medium == MEDIUM_TERMINAL || !graph_layout_is_built_in()) {
        document_add_text(document, BLOCK_BULLET,
                          graph_layout_is_built_in()
                              ? _("For the picture, add --export graph.svg or --format dot.")
                              : _("This VProf was built without graphviz, so it cannot draw the "
                                  "graph; cprof --format dot prints it."));
        document_add_table(document, calls_table_new(analysis, view_graph_threshold(options)),
                           view_row_limit(options, ROWS_ON_PAPER));
        return;
    }

    Chart *graph = make_graph(analysis, options);
    document_add_chart(
        document, graph,
        CLAMP(graph_height_at_width(graph, WIDTH_ON_PAPER), LOWEST_CHART, TALLEST_CHART));
    if (options->medium == MEDIUM_WINDOW) {
        graph_open_legibly(graph);
        document_add_table(document, routines_table_new(analysis), ALL_ROWS);
    }
}

const View graph_view = {
    .name = "graph",
    .group = N_("Time"),
    .title = N_("Call graph"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = analysis_has_samples,
    .compose = compose,
};
