/* Who calls whom, among the routines that cost enough to be drawn. */
#pragma once

#include "query/call_tree.h"

/* Recursion counts once in a total. `calls` is 0 unless the metric counts them. */
typedef struct {
    FunctionId function;
    Cost self;
    Cost total;
    guint64 calls;
} GraphNode;

typedef struct {
    guint caller; /* Positions among the nodes. */
    guint callee;
    Cost cost;
    guint64 calls;
    gboolean is_indirect; /* It passes through routines that were left out. */
} GraphEdge;

typedef struct {
    GArray *nodes; /* The largest total first. */
    GArray *edges;
    guint left_out;
    guint32
        *edge_of_node; /* By node of the top-down tree: the edge that has its total, or NO_ID. */
} CallGraph;

/* Keeps the routines with at least `threshold` of the whole cost. With a `focus`, which may be
 * NO_ID, that is only the cost of the stacks through it. */
CallGraph *call_graph_new(const Query *query, double threshold, FunctionId focus);
void call_graph_free(CallGraph *graph);

/* Their labels. */
char *call_graph_describe_node(const Query *query, const GraphNode *node);
char *call_graph_describe_edge(const Query *query, const GraphEdge *edge);

static inline const GraphNode *call_graph_node(const CallGraph *graph, guint position)
{
    return &g_array_index(graph->nodes, GraphNode, position);
}

static inline const GraphEdge *call_graph_edge(const CallGraph *graph, guint position)
{
    return &g_array_index(graph->edges, GraphEdge, position);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)
