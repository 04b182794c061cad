#include "features/tree/graph_drawing.h"

#include "model/abbreviation.h"

#include <math.h>

/* The layout is made without a canvas, so a text's width is a generous guess. */
#define CHARACTER_WIDTH 8.2
#define PADDING 8.0
#define LINE_HEIGHT 15.0
#define THICKEST_ARROW 5.0
#define ARROW_HEAD_WIDTH 4.0
#define FADING 0.7

enum {
    LONGEST_NAME = 32,
};

static Box size_of_node(const Query *query, const GraphNode *node)
{
    g_autofree char *costs = call_graph_describe_node(query, node);
    g_autofree char *name =
        abbreviate_to(code_function(query->code, node->function)->name, LONGEST_NAME);
    double length = fmax((double)g_utf8_strlen(name, -1), 0.85 * (double)g_utf8_strlen(costs, -1));
    return (Box){0, 0, length * CHARACTER_WIDTH + 2 * PADDING, 2 * LINE_HEIGHT + PADDING};
}

void graph_drawing_init(GraphDrawing *drawing, const Query *query, CallGraph *graph)
{
    g_autofree Box *sizes = g_new(Box, graph->nodes->len + 1);
    for (guint i = 0; i < graph->nodes->len; i++)
        sizes[i] = size_of_node(query, call_graph_node(graph, i));

    Box label = {0, 0, 0, LINE_HEIGHT - 2};
    for (guint i = 0; i < graph->edges->len; i++) {
        g_autofree char *text = call_graph_describe_edge(query, call_graph_edge(graph, i));
        label.width =
            fmax(label.width, 0.9 * CHARACTER_WIDTH * (double)g_utf8_strlen(text, -1) + PADDING);
    }
    *drawing = (GraphDrawing){query, graph, graph_layout_new(graph, sizes, label)};
}

void graph_drawing_clear(GraphDrawing *drawing)
{
    g_clear_pointer(&drawing->layout, graph_layout_free);
    g_clear_pointer(&drawing->graph, call_graph_free);
}

static Colour faded_if(gboolean is_faded, Colour colour, const Canvas *canvas)
{
    return colour_blend(colour, canvas->theme->background, is_faded ? FADING : 0);
}

static void draw_arrow_head(cairo_t *cr, Point base, Point tip, double half_width)
{
    double angle = atan2(tip.y - base.y, tip.x - base.x);
    cairo_move_to(cr, tip.x, tip.y);
    cairo_line_to(cr, base.x - half_width * sin(angle), base.y + half_width * cos(angle));
    cairo_line_to(cr, base.x + half_width * sin(angle), base.y - half_width * cos(angle));
    cairo_fill(cr);
}

static void draw_edge(const GraphDrawing *drawing, Canvas *canvas, guint index, gboolean is_faded)
{
    static const double dashes[] = {5, 3};
    const GraphEdge *edge = call_graph_edge(drawing->graph, index);
    const Arrow *arrow = &drawing->layout->arrows[index];
    const Point *points = (const Point *)arrow->points->data;
    cairo_t *cr = canvas->cr;
    if (arrow->points->len == 0)
        return;

    double width = 1 + (THICKEST_ARROW - 1) * query_share(drawing->query, edge->cost);
    Colour colour = faded_if(is_faded, canvas->theme->dim_text, canvas);
    canvas_set_colour(canvas, colour);
    cairo_set_line_width(cr, width);
    cairo_set_dash(cr, dashes, edge->is_indirect ? G_N_ELEMENTS(dashes) : 0, 0);
    cairo_move_to(cr, points[0].x, points[0].y);
    for (guint i = 1; i + 2 < arrow->points->len; i += 3)
        cairo_curve_to(cr, points[i].x, points[i].y, points[i + 1].x, points[i + 1].y,
                       points[i + 2].x, points[i + 2].y);
    cairo_stroke(cr);
    cairo_set_dash(cr, NULL, 0, 0);
    draw_arrow_head(cr, points[arrow->points->len - 1], arrow->tip, ARROW_HEAD_WIDTH + width / 2);

    g_autofree char *text = call_graph_describe_edge(drawing->query, edge);
    canvas_text(canvas, arrow->label, text,
                (TextStyle){.size = SMALL_TEXT_SIZE, .alignment = ALIGN_CENTRE, .colour = &colour});
}

static void draw_node(const GraphDrawing *drawing, Canvas *canvas, guint position,
                      gboolean is_faded, gboolean is_selected)
{
    const Query *query = drawing->query;
    const GraphNode *node = call_graph_node(drawing->graph, position);
    ColourIndex index = query_function_colour(query, node->function);
    Box box = drawing->layout->boxes[position];

    Colour fill = index != COLOUR_OTHER ? theme_series(canvas->theme, index) : canvas->theme->panel;
    Colour edge = is_selected ? canvas->theme->text : theme_series(canvas->theme, index);
    double border = is_selected ? 2.5 : 1;
    fill = faded_if(is_faded, fill, canvas);
    canvas_fill_rounded(
        canvas,
        (Box){box.x - border, box.y - border, box.width + 2 * border, box.height + 2 * border},
        6 + border, faded_if(is_faded, edge, canvas));
    canvas_fill_rounded(canvas, box, 6, fill);

    Colour ink = colour_blend(colour_for_text_on(fill), fill, is_faded ? FADING / 2 : 0);
    TextStyle style = {TEXT_SIZE, ALIGN_CENTRE, TRUE, .colour = &ink,
                       .max_width = box.width - PADDING};
    Point at = {box.x + box.width / 2, box.y + (PADDING + LINE_HEIGHT) / 2};
    canvas_text(canvas, at, code_function(query->code, node->function)->name, style);

    g_autofree char *costs = call_graph_describe_node(query, node);
    style.size = SMALL_TEXT_SIZE;
    style.is_bold = FALSE;
    canvas_text(canvas, (Point){at.x, at.y + LINE_HEIGHT}, costs, style);
}

void graph_drawing_draw(const GraphDrawing *drawing, Canvas *canvas, guint32 selected)
{
    const CallGraph *graph = drawing->graph;
    g_autofree gboolean *is_near = g_new0(gboolean, graph->nodes->len + 1);

    for (guint i = 0; i < graph->edges->len; i++) {
        const GraphEdge *edge = call_graph_edge(graph, i);
        gboolean touches = edge->caller == selected || edge->callee == selected;
        is_near[edge->caller] |= touches;
        is_near[edge->callee] |= touches;
        draw_edge(drawing, canvas, i, selected != NO_ID && !touches);
    }
    for (guint i = 0; i < graph->nodes->len; i++)
        draw_node(drawing, canvas, i, selected != NO_ID && i != selected && !is_near[i],
                  i == selected);
}
