/* The call graph of made-up profiles, and its picture. */

#include "features/tree/graph.h"
#include "features/tree/call_graph.h"
#include "features/tree/dot.h"
#include "features/tree/tree_settings.h"
#include "support/features.h"
#include "support/harness.h"
#include "support/made_up.h"

static Profile *make_profile(void)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;solve;relax", 50, 0);
    made_up_samples(profile, process, "main;solve;solve;solve;relax", 20, 0);
    made_up_samples(profile, process, "main;write;\"quoted\\&<b>", 27, 0);
    made_up_samples(profile, process, "main;tiny;relax", 3, 0);
    return profile;
}

static char *list_edges(const Query *query, const CallGraph *graph)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < graph->edges->len; i++) {
        const GraphEdge *edge = call_graph_edge(graph, i);
        g_string_append_printf(
            text, "%.1s%s%.1s %u, ",
            code_function(query->code, call_graph_node(graph, edge->caller)->function)->name,
            edge->is_indirect ? "~" : ">",
            code_function(query->code, call_graph_node(graph, edge->callee)->function)->name,
            (guint)edge->cost.hits);
    }
    return g_string_free(text, FALSE);
}

static void test_weights_and_pruning(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(CallGraph) graph = call_graph_new(query, 0.05, NO_ID);
    g_autofree char *edges = list_edges(query, graph);

    g_assert_cmpstr(edges, ==, "m>s 70, s>r 70, m>w 27, w>\" 27, s>s 20, m~r 3, ");
    g_assert_cmpuint(graph->left_out, ==, 1);
    g_assert_cmpuint(call_graph_node(graph, 2)->function, ==, made_up_function(profile, "solve"));
    g_assert_cmpuint(call_graph_node(graph, 2)->total.hits, ==, 70);
}

static void test_focus(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(CallGraph) graph = call_graph_new(query, 0.05, made_up_function(profile, "tiny"));
    g_autofree char *edges = list_edges(query, graph);
    g_assert_cmpstr(edges, ==, "m>t 3, t>r 3, ");
}

static void test_graphviz_reads_the_names_as_text(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(GString) dot = g_string_new(NULL);
    dot_render(query, graph_threshold(&(ViewOptions){0}), dot);
    write_file("graph.dot", dot->str);

    g_autofree char *texts = shell_output("dot -Tsvg graph.dot | sed 's/xmlns=\"[^\"]*\"//' |"
                                          " xmllint --nonet --xpath 'string(/)' -");
    assert_contains(texts, "\n\"quoted\\&<b>\n");
    assert_contains(texts, "73.0% (self 73.0%)");
}

static void draw(Chart *chart)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 600, 400);
    cairo_t *cr = cairo_create(surface);
    g_auto(Canvas) canvas = {0};
    canvas_init(&canvas, cr, &theme_light);
    chart_draw(chart, &canvas, 600, 400);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

static void test_pan_and_zoom(void)
{
    if (!build_has("graphviz"))
        return;

    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Chart) chart = graph_new(query, graph_threshold(&(ViewOptions){0}), NO_ID);
    draw(chart);

    chart->kind->step(chart, CHART_STEP_DOWN);
    chart->kind->step(chart, CHART_STEP_DOWN);
    FunctionId solve = made_up_function(profile, "solve");
    g_assert_cmpuint(chart->selected, ==, solve);

    Point at = chart->pointer;
    chart_zoom(chart, 3);
    g_assert_cmpuint(chart->kind->item_at(chart, at), ==, solve);

    chart_drag(chart, (Point){-20, -120});
    g_assert_cmpuint(chart->kind->item_at(chart, at), !=, solve);
    g_assert_cmpuint(chart->kind->item_at(chart, (Point){at.x - 20, at.y - 120}), ==, solve);
}

static void test_start_up_is_left_out_beside_a_short_stack(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;solve", 1, 1);
    made_up_samples(profile, process, "_start;main;solve", 99, 2);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    CallGraph *graph = call_graph_new(query, 0, NO_ID);
    g_assert_cmpuint(graph->nodes->len, ==, 2);
    call_graph_free(graph);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/graph/weights", test_weights_and_pruning);
    test_add("/graph/focus", test_focus);
    test_add("/graph/dot", test_graphviz_reads_the_names_as_text);
    test_add("/graph/pan-and-zoom", test_pan_and_zoom);
    test_add("/graph/start-up", test_start_up_is_left_out_beside_a_short_stack);
    return g_test_run();
}
