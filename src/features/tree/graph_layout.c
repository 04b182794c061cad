#include "features/tree/graph_layout.h"

#include <gvc.h>
#include <locale.h>
#include <math.h>

#define POINTS_PER_INCH_OF_SIZE 72.0

/* graphviz keeps its state in globals. */
G_LOCK_DEFINE_STATIC(graphviz);

/* Its functions take no const, and change no text. */
static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, (char *)"");
}

static void set_number(void *object, const char *name, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(object, name, g_ascii_formatd(text, sizeof text, "%.3f", number));
}

static Agnode_t *add_box(Agraph_t *drawing, Box size)
{
    Agnode_t *node = agnode(drawing, NULL, TRUE);
    set(node, "shape", "box");
    set(node, "label", " ");
    set(node, "fixedsize", "true");
    set_number(node, "width", size.width / POINTS_PER_INCH_OF_SIZE);
    set_number(node, "height", size.height / POINTS_PER_INCH_OF_SIZE);
    return node;
}

/* We draw the text ourselves; an empty table of that size keeps its place free. */
static Agedge_t *add_arrow(Agraph_t *drawing, Agnode_t *from, Agnode_t *to, double share, Box label)
{
    g_autofree char *room =
        g_strdup_printf("<table border=\"0\" cellpadding=\"0\" cellspacing=\"0\"><tr>"
                        "<td width=\"%d\" height=\"%d\"></td></tr></table>",
                        (int)label.width, (int)label.height);

    /* Closing the graph frees it. agstrfree() takes other arguments in each version. */
    char *markup = agstrdup_html(drawing, room);

    Agedge_t *edge = agedge(drawing, from, to, NULL, TRUE);
    set(edge, "label", markup);
    g_autofree char *weight = g_strdup_printf("%d", 1 + (int)(share * 20));
    set(edge, "weight", weight);
    return edge;
}

static Point flip(pointf point, const GraphLayout *layout)
{
    return (Point){point.x, layout->height - point.y};
}

static Arrow take_arrow(Agedge_t *edge, const GraphLayout *layout)
{
    Arrow arrow = {g_array_new(FALSE, FALSE, sizeof(Point))};
    if (ED_spl(edge) == NULL || ED_spl(edge)->size < 1)
        return arrow;

    const bezier *curve = &ED_spl(edge)->list[0];
    for (int i = 0; i < (int)curve->size; i++) {
        arrow.tip = flip(curve->list[i], layout);
        g_array_append_val(arrow.points, arrow.tip);
    }
    if (curve->eflag)
        arrow.tip = flip(curve->ep, layout);
    arrow.label = ED_label(edge) != NULL ? flip(ED_label(edge)->pos, layout) : arrow.tip;
    return arrow;
}

static GraphLayout *take_layout(Agraph_t *drawing, const CallGraph *graph, const Box *boxes,
                                Agnode_t **nodes, Agedge_t **edges)
{
    GraphLayout *layout = g_new0(GraphLayout, 1);
    layout->width = fmax(GD_bb(drawing).UR.x, 1);
    layout->height = fmax(GD_bb(drawing).UR.y, 1);
    layout->boxes = g_new(Box, graph->nodes->len + 1);
    layout->arrows = g_new(Arrow, graph->edges->len + 1);
    layout->arrow_count = graph->edges->len;

    for (guint i = 0; i < graph->nodes->len; i++) {
        Point centre = flip(ND_coord(nodes[i]), layout);
        layout->boxes[i] = (Box){centre.x - boxes[i].width / 2, centre.y - boxes[i].height / 2,
                                 boxes[i].width, boxes[i].height};
    }
    for (guint i = 0; i < graph->edges->len; i++)
        layout->arrows[i] = take_arrow(edges[i], layout);
    return layout;
}

static GraphLayout *lay_out(GVC_t *context, const CallGraph *graph, const Box *boxes, Box label)
{
    g_autofree Agnode_t **nodes = g_new(Agnode_t *, graph->nodes->len + 1);
    g_autofree Agedge_t **edges = g_new(Agedge_t *, graph->edges->len + 1);
    Agraph_t *drawing = agopen((char *)"calls", Agdirected, NULL);
    set_number(drawing, "nodesep", 0.2);
    set_number(drawing, "ranksep", 0.2);

    for (guint i = 0; i < graph->nodes->len; i++)
        nodes[i] = add_box(drawing, boxes[i]);
    for (guint i = 0; i < graph->edges->len; i++) {
        const GraphEdge *edge = call_graph_edge(graph, i);
        double share =
            (double)edge->cost.weight / fmax((double)call_graph_node(graph, 0)->total.weight, 1);
        edges[i] = add_arrow(drawing, nodes[edge->caller], nodes[edge->callee], share, label);
    }

    GraphLayout *layout = NULL;
    if (gvLayout(context, drawing, "dot") == 0) {
        layout = take_layout(drawing, graph, boxes, nodes, edges);
        gvFreeLayout(context, drawing);
    }
    agclose(drawing);
    return layout;
}

GraphLayout *graph_layout_new(const CallGraph *graph, const Box *boxes, Box label)
{
    static GVC_t *context;

    G_LOCK(graphviz);
    if (context == NULL) {
        agseterr(AGMAX);
        context = gvContext();
    }

    /* It reads its numbers by the locale. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t before = uselocale(plain);
    GraphLayout *layout = lay_out(context, graph, boxes, label);
    uselocale(before);
    freelocale(plain);

    G_UNLOCK(graphviz);
    return layout;
}

void graph_layout_free(GraphLayout *layout)
{
    for (guint i = 0; i < layout->arrow_count; i++)
        g_array_unref(layout->arrows[i].points);
    g_free(layout->arrows);
    g_free(layout->boxes);
    g_free(layout);
}

gboolean graph_layout_is_built_in(void)
{
    return TRUE;
}
