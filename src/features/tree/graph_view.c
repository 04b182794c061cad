/* The call graph. */

#include "features/hotspots/hotspots.h"
#include "features/tree/calls_table.h"
#include "features/tree/graph.h"
#include "features/tree/graph_layout.h"
#include "features/tree/tree_settings.h"
#include "present/view.h"

#include <glib/gi18n.h>

enum {
    LOWEST_CHART = 160,
    TALLEST_CHART = 760,
    WIDTH_ON_PAPER = 680,
    ROWS_ON_PAPER = 60,
};

#define HIGHEST_AUTOMATIC_THRESHOLD 0.04

/* The graph has only what passes through this function. */
static const Setting focus_setting = {.usual = NO_ID};

/* Paper cannot be zoomed, so there the usual threshold rises until the names can be read. */
static Chart *make_graph(const Query *query, const ViewOptions *options)
{
    double threshold = graph_threshold(options);
    FunctionId focus = (FunctionId)options_get(options, &focus_setting);
    gboolean may_rise = options->medium == MEDIUM_PAPER && options->least_share <= 0;
    Chart *graph = graph_new(query, threshold, focus);

    while (may_rise && threshold < HIGHEST_AUTOMATIC_THRESHOLD &&
           !graph_is_legible_in(graph, WIDTH_ON_PAPER, TALLEST_CHART)) {
        chart_free(graph);
        threshold *= 2;
        graph = graph_new(query, threshold, focus);
    }
    return graph;
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    if (options->medium == MEDIUM_TERMINAL || !graph_layout_is_built_in()) {
        document_add_text(document, BLOCK_BULLET,
                          graph_layout_is_built_in()
                              ? _("For the picture, add --export graph.svg or --format dot.")
                              : _("This VProf was built without graphviz, so it cannot draw the "
                                  "graph; cprof --format dot prints it."));
        document_add_table(document, calls_table_new(query, graph_threshold(options)),
                           view_row_limit(options, ROWS_ON_PAPER));
        return;
    }

    Chart *graph = make_graph(query, options);
    document_add_chart(
        document, graph,
        CLAMP(graph_height_at_width(graph, WIDTH_ON_PAPER), LOWEST_CHART, TALLEST_CHART));
    if (options->medium == MEDIUM_WINDOW) {
        graph_open_legibly(graph);
        document_add_table(document, routines_table_new(query), ALL_ROWS);
    }
}

static void list_thresholds(const ShownView *view, GArray *choices)
{
    static const double thresholds[] = {0.001, 0.005, 0.01, 0.02, 0.05, 0.1};
    for (gsize i = 0; i < G_N_ELEMENTS(thresholds); i++)
        choices_add(choices, unit_format(UNIT_SHARE, thresholds[i]), thresholds[i]);
}

static double shown_threshold(const ShownView *view)
{
    return graph_threshold(view->options);
}

static void set_threshold(ShownView *view, double share)
{
    view->options->least_share = share;
    view->recomposes = TRUE;
}

static void focus_on(ShownView *view, FunctionId function)
{
    options_set(view->options, &focus_setting, function);
    view->recomposes = TRUE;
}

static void focus_on_selected(ShownView *view, double unused)
{
    focus_on(view, view->function);
}

static void show_whole(ShownView *view, double unused)
{
    focus_on(view, NO_ID);
}

static void toggle_focus(ShownView *view)
{
    focus_on(view,
             options_get(view->options, &focus_setting) == view->function ? NO_ID : view->function);
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Threshold"), .apply = set_threshold, list_thresholds,
     .value = shown_threshold, shown_view_has_chart},
    {CONTROL_BUTTON, N_("F_ocus"), N_("Show only what passes through the selected routine"),
     .apply = focus_on_selected, .is_offered = shown_view_has_chart},
    {CONTROL_BUTTON, N_("_Whole Graph"), N_("Undo the focus"), .apply = show_whole,
     .is_offered = shown_view_has_chart},
    {0},
};

const View graph_view = {
    .name = "graph",
    .section = SECTION_TIME,
    .title = N_("Call graph"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = query_has_samples,
    .compose = compose,
    .controls = controls,
    .activate_chart = toggle_focus,
};
