#include "features/tree/graph.h"

#include "features/tree/graph_drawing.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN 12.0
#define CAPTION_HEIGHT 22.0
#define LARGEST_FITTED_SCALE 1.15
#define SMALLEST_LEGIBLE_SCALE 0.65
#define OPENING_SCALE 0.8
#define DEEPEST_ZOOM 16.0

typedef struct {
    Chart chart;
    double threshold;
    FunctionId focus;
    GraphDrawing drawing;
    gboolean must_become_legible; /* When it is next drawn. */

    /* Both run from 0 to 1 over the plot, into which the whole graph is fitted. */
    Viewport level;
    Viewport upright;
} Graph;

/* From the layout to the screen. */
static cairo_matrix_t placement(const Graph *graph)
{
    const GraphLayout *layout = graph->drawing.layout;
    Box plot = graph->chart.plot;
    double zoom = 1 / viewport_span(&graph->level);
    double fit =
        fmin(fmin(plot.width / layout->width, plot.height / layout->height), LARGEST_FITTED_SCALE);

    double left = (plot.width - fit * layout->width) / 2 - graph->level.from * plot.width;
    double top = (plot.height - fit * layout->height) / 2 - graph->upright.from * plot.height;
    return (cairo_matrix_t){zoom * fit,         0, 0, zoom * fit, plot.x + zoom * left,
                            plot.y + zoom * top};
}

static guint32 position_of(const Graph *graph, FunctionId function)
{
    for (guint i = 0; i < graph->drawing.graph->nodes->len; i++) {
        if (call_graph_node(graph->drawing.graph, i)->function == function)
            return i;
    }
    return NO_ID;
}

static char *make_caption(const Graph *graph)
{
    const CallGraph *calls = graph->drawing.graph;
    guint count = calls->nodes->len + calls->left_out;
    g_autofree char *share = unit_format(UNIT_SHARE, graph->threshold);
    if (graph->drawing.layout == NULL)
        return g_strdup(_("graphviz could not lay out the graph; its dot plugin may be missing."));

    g_autofree char *shown = g_strdup_printf(
        ngettext("%u of %u routine, from %s on", "%u of %u routines, from %s on", count),
        calls->nodes->len, count, share);
    if (graph->focus == NO_ID)
        return g_steal_pointer(&shown);
    return g_strdup_printf(_("Only through %s: %s"),
                           code_function(graph->chart.query->code, graph->focus)->name, shown);
}

static Point centre_on_screen(const Graph *graph, guint position)
{
    Box box = graph->drawing.layout->boxes[position];
    Point centre = {box.x + box.width / 2, box.y + box.height / 2};
    cairo_matrix_t matrix = placement(graph);
    cairo_matrix_transform_point(&matrix, &centre.x, &centre.y);
    return centre;
}

static void bring_to_middle(Graph *graph, guint position)
{
    Point centre = centre_on_screen(graph, position);
    Box plot = graph->chart.plot;
    chart_drag(&graph->chart,
               (Point){plot.x + plot.width / 2 - centre.x, plot.y + plot.height / 2 - centre.y});
}

static guint hottest_position(const CallGraph *calls)
{
    guint hottest = 0;
    for (guint i = 1; i < calls->nodes->len; i++) {
        if (call_graph_node(calls, i)->self.weight > call_graph_node(calls, hottest)->self.weight)
            hottest = i;
    }
    return hottest;
}

static void become_legible(Graph *graph)
{
    double scale = placement(graph).xx;
    guint32 selected = position_of(graph, graph->chart.selected);
    graph->must_become_legible = FALSE;
    if (scale >= SMALLEST_LEGIBLE_SCALE || graph->drawing.graph->nodes->len == 0)
        return;

    chart_zoom(&graph->chart, OPENING_SCALE / scale);
    bring_to_middle(graph, selected != NO_ID ? selected : hottest_position(graph->drawing.graph));
}

static void draw(Chart *chart, Canvas *canvas)
{
    Graph *graph = (Graph *)chart;
    Box bounds = chart->bounds;
    chart->plot =
        (Box){MARGIN, MARGIN, bounds.width - 2 * MARGIN, bounds.height - MARGIN - CAPTION_HEIGHT};

    g_autofree char *caption = make_caption(graph);
    canvas_text(
        canvas, (Point){MARGIN, bounds.height - CAPTION_HEIGHT / 2}, caption,
        (TextStyle){.size = SMALL_TEXT_SIZE, .is_dim = TRUE, .max_width = chart->plot.width});
    if (graph->drawing.layout == NULL)
        return;

    if (graph->must_become_legible)
        become_legible(graph);

    cairo_matrix_t matrix = placement(graph);
    cairo_save(canvas->cr);
    canvas_clip(canvas, (Box){0, 0, bounds.width, bounds.height - CAPTION_HEIGHT + 2});
    cairo_transform(canvas->cr, &matrix);
    graph_drawing_draw(&graph->drawing, canvas, position_of(graph, chart->selected));
    cairo_restore(canvas->cr);
}

static guint32 item_at(Chart *chart, Point point)
{
    const Graph *graph = (Graph *)chart;
    if (graph->drawing.layout == NULL)
        return NO_ID;

    cairo_matrix_t matrix = placement(graph);
    cairo_matrix_invert(&matrix);
    cairo_matrix_transform_point(&matrix, &point.x, &point.y);

    for (guint i = 0; i < graph->drawing.graph->nodes->len; i++) {
        if (box_holds(graph->drawing.layout->boxes[i], point))
            return call_graph_node(graph->drawing.graph, i)->function;
    }
    return NO_ID;
}

static Readout *read_out(Chart *chart, Point point)
{
    const Graph *graph = (Graph *)chart;
    const Query *query = chart->query;
    FunctionId id = item_at(chart, point);
    if (id == NO_ID)
        return NULL;

    const GraphNode *node = call_graph_node(graph->drawing.graph, position_of(graph, id));
    const Function *function = code_function(query->code, id);
    Readout *readout = readout_new(g_strdup(function->name));
    readout_add(readout, _("Total"), query_describe_cost(query, node->total));
    readout_add(readout, _("Self"), query_describe_cost(query, node->self));
    if (node->calls > 0)
        readout_add(readout, _("Calls"), unit_format(UNIT_COUNT, (double)node->calls));
    readout_add(readout, _("Module"), g_strdup(code_module(query->code, function->module)->name));
    return readout;
}

static void reveal(Chart *chart)
{
    Graph *graph = (Graph *)chart;
    guint32 position = position_of(graph, chart->selected);
    if (position != NO_ID && graph->drawing.layout != NULL &&
        !box_holds(chart->plot, centre_on_screen(graph, position)))
        bring_to_middle(graph, position);
}

/* Up and down follow the costliest arrow; left and right go by cost. */
static guint32 neighbour_of(const CallGraph *calls, guint position, ChartStep direction)
{
    guint count = calls->nodes->len;
    if (direction == CHART_STEP_LEFT || direction == CHART_STEP_RIGHT)
        return (direction == CHART_STEP_RIGHT ? position + 1 : position + count - 1) % count;

    for (guint i = 0; i < calls->edges->len; i++) {
        const GraphEdge *edge = call_graph_edge(calls, i);
        guint from = direction == CHART_STEP_DOWN ? edge->caller : edge->callee;
        if (from == position && edge->caller != edge->callee)
            return direction == CHART_STEP_DOWN ? edge->callee : edge->caller;
    }
    return position;
}

static void step(Chart *chart, ChartStep direction)
{
    const Graph *graph = (Graph *)chart;
    const CallGraph *calls = graph->drawing.graph;
    if (graph->drawing.layout == NULL || calls->nodes->len == 0)
        return;

    guint32 position = position_of(graph, chart->selected);
    position = position != NO_ID ? neighbour_of(calls, position, direction) : 0;
    chart->selected = call_graph_node(calls, position)->function;
    reveal(chart);
    chart_point_at(chart, centre_on_screen(graph, position));
}

static void graph_free(Chart *chart)
{
    graph_drawing_clear(&((Graph *)chart)->drawing);
    g_free(chart);
}

Chart *graph_new(const Query *query, double threshold, FunctionId focus)
{
    static const ChartKind kind = {.draw = draw,
                                   .item_at = item_at,
                                   .read_out = read_out,
                                   .step = step,
                                   .reveal = reveal,
                                   .free = graph_free};

    Graph *graph = g_new0(Graph, 1);
    graph->chart = chart_base(&kind, query);
    graph->chart.viewport = &graph->level;
    graph->chart.upright_viewport = &graph->upright;
    graph->threshold = threshold;
    graph->focus = focus;
    graph->level = graph->upright = viewport_over(0, 1, 1 / DEEPEST_ZOOM);
    graph_drawing_init(&graph->drawing, query, call_graph_new(query, threshold, focus));
    return &graph->chart;
}

void graph_open_legibly(Chart *chart)
{
    ((Graph *)chart)->must_become_legible = TRUE;
}

static double scale_at_width(const GraphLayout *layout, double width)
{
    return fmin((width - 2 * MARGIN) / layout->width, 1);
}

double graph_height_at_width(const Chart *chart, double width)
{
    const GraphLayout *layout = ((const Graph *)chart)->drawing.layout;
    return MARGIN + CAPTION_HEIGHT +
           (layout != NULL ? layout->height * scale_at_width(layout, width) : 0);
}

gboolean graph_is_legible_in(const Chart *chart, double width, double height)
{
    const GraphLayout *layout = ((const Graph *)chart)->drawing.layout;
    return layout == NULL ||
           fmin(scale_at_width(layout, width), height / layout->height) >= SMALLEST_LEGIBLE_SCALE;
}
