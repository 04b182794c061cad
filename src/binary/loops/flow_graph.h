/* The basic blocks of a routine, and the loops that they form. */
#pragma once

#include "binary/loops/basic_blocks.h"

typedef struct {
    guint32 header;
    guint32 parent; /* An earlier loop, or NO_ID. */
    guint depth;    /* The number of loops around it. */
    gboolean has_inner_loops;
    gboolean has_side_entry; /* It can be entered other than through its header. */
    GArray *blocks;          /* In order, with those of the loops inside it. */
} GraphLoop;

typedef struct {
    GArray *operations;
    GArray *blocks;
    GArray *loops;
} FlowGraph;

/* Takes over the operations, of which there must be some. */
FlowGraph *flow_graph_new(GArray *operations);
void flow_graph_free(FlowGraph *graph);

/* NO_ID stands for the whole routine. */
gboolean flow_graph_holds(const FlowGraph *graph, guint32 loop, guint32 block);

/* Whether the block can be the last of an iteration, or the last of the loop. */
gboolean flow_graph_is_latch(const FlowGraph *graph, guint32 loop, guint32 block);
gboolean flow_graph_is_exit(const FlowGraph *graph, guint32 loop, guint32 block);

/* The indexes of the operations in a loop, without those of the loops inside it. */
GArray *flow_graph_own_operations(const FlowGraph *graph, guint32 loop);

static inline const Operation *graph_operation(const FlowGraph *graph, guint index)
{
    return &g_array_index(graph->operations, Operation, index);
}

static inline BasicBlock *graph_block(const FlowGraph *graph, guint32 index)
{
    return &g_array_index(graph->blocks, BasicBlock, index);
}

static inline GraphLoop *graph_loop(const FlowGraph *graph, guint32 index)
{
    return &g_array_index(graph->loops, GraphLoop, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlowGraph, flow_graph_free)
