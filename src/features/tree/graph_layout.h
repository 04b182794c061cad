/* Places the boxes and arrows of a call graph, by graphviz. */
#pragma once

#include "features/tree/call_graph.h"
#include "present/charts/canvas.h"

typedef struct {
    GArray *points; /* A start, and then three for each Bézier curve. It may be empty. */
    Point tip;
    Point label;
} Arrow;

/* In the graph's order, with y counting downwards. */
typedef struct {
    double width;
    double height;
    Box *boxes;
    Arrow *arrows;
    guint arrow_count;
} GraphLayout;

/* `boxes` gives the size of each node, and `label` that of an edge's label. NULL if VProf was built
 * without graphviz, or that has failed. Any thread may call it. */
GraphLayout *graph_layout_new(const CallGraph *graph, const Box *boxes, Box label);
void graph_layout_free(GraphLayout *layout);

gboolean graph_layout_is_built_in(void);
