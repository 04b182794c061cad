/* Draws a call graph at its natural size. */
#pragma once

#include "features/tree/graph_layout.h"

typedef struct {
    const Query *query;
    CallGraph *graph;
    GraphLayout *layout; /* May be NULL. */
} GraphDrawing;

/* Takes over the graph, and lays it out. All zeros may be cleared. */
void graph_drawing_init(GraphDrawing *drawing, const Query *query, CallGraph *graph);
void graph_drawing_clear(GraphDrawing *drawing);

/* `selected` is a node's position, or NO_ID. What does not touch it fades. */
void graph_drawing_draw(const GraphDrawing *drawing, Canvas *canvas, guint32 selected);
