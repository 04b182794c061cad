/* Lays a call tree out along an axis of cost: each node within its parent, costliest first. */
#pragma once

#include "query/call_tree.h"

typedef struct {
    NodeId node;
    guint depth;
    double start; /* In weights. */
    double end;
} FlameSpan;

/* Those that reach into the range and are at least `narrowest` wide, row by row from the left. */
GArray *flame_spans_new(CallTree *tree, double from, double to, double narrowest);
