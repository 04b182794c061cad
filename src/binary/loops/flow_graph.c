#include "binary/loops/flow_graph.h"

#include "model/loops/loops.h"
#include "model/order.h"

enum {
    /* A limit for interpreters and damaged files, far above what people write. */
    MOST_NESTING = 32,
};

static gboolean descends_from(const BasicBlock *block, const BasicBlock *ancestor)
{
    return block->entered >= ancestor->entered && block->entered <= ancestor->left;
}

static int compare_indexes(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(*(const guint32 *)first, *(const guint32 *)second);
}

/* Takes in the predecessors of a block of the loop that belong to it too. */
static void take_predecessors(FlowGraph *graph, guint32 id, guint32 member)
{
    GraphLoop *loop = graph_loop(graph, id);
    const GArray *predecessors = graph_block(graph, member)->predecessors;

    for (guint i = 0; i < predecessors->len; i++) {
        BasicBlock *block = graph_block(graph, index_at(predecessors, i));
        if (block->loop == id)
            continue;

        if (block->loop == loop->parent && descends_from(block, graph_block(graph, loop->header))) {
            block->loop = id;
            indexes_add(loop->blocks, index_at(predecessors, i));
        } else if (member != loop->header) {
            loop->has_side_entry = TRUE;
        }
    }
}

/* The loop has every block below the header from which the header can be reached again. Outer
 * loops are found first, so an inner one takes its blocks from its parent. */
static void add_loop(FlowGraph *graph, guint32 header)
{
    guint32 id = graph->loops->len;
    GraphLoop loop = {header, graph_block(graph, header)->loop, .blocks = indexes_new()};
    if (loop.parent != NO_ID) {
        loop.depth = graph_loop(graph, loop.parent)->depth + 1;
        graph_loop(graph, loop.parent)->has_inner_loops = TRUE;
    }
    g_array_append_val(graph->loops, loop);

    graph_block(graph, header)->loop = id;
    indexes_add(loop.blocks, header);
    for (guint i = 0; i < loop.blocks->len; i++)
        take_predecessors(graph, id, index_at(loop.blocks, i));
    g_array_sort(loop.blocks, compare_indexes);
}

static gboolean is_header(const FlowGraph *graph, guint32 index)
{
    const BasicBlock *block = graph_block(graph, index);
    if (block->loop != NO_ID && graph_loop(graph, block->loop)->depth + 1 >= MOST_NESTING)
        return FALSE;

    for (guint i = 0; i < block->predecessors->len; i++) {
        if (index_at(block->predecessors, i) >= index)
            return TRUE;
    }
    return FALSE;
}

static void clear_loop(gpointer loop)
{
    g_array_unref(((GraphLoop *)loop)->blocks);
}

FlowGraph *flow_graph_new(GArray *operations)
{
    FlowGraph *graph = g_new(FlowGraph, 1);
    *graph = (FlowGraph){operations, basic_blocks_find(operations),
                         g_array_new(FALSE, FALSE, sizeof(GraphLoop))};
    g_array_set_clear_func(graph->loops, clear_loop);

    for (guint32 i = 0; i < graph->blocks->len && graph->loops->len < MOST_LOOPS_OF_ROUTINE; i++) {
        if (is_header(graph, i))
            add_loop(graph, i);
    }
    return graph;
}

void flow_graph_free(FlowGraph *graph)
{
    g_array_unref(graph->operations);
    g_array_unref(graph->blocks);
    g_array_unref(graph->loops);
    g_free(graph);
}

gboolean flow_graph_holds(const FlowGraph *graph, guint32 loop, guint32 block)
{
    guint32 around = graph_block(graph, block)->loop;
    while (around != loop && around != NO_ID)
        around = graph_loop(graph, around)->parent;
    return around == loop;
}

gboolean flow_graph_is_latch(const FlowGraph *graph, guint32 loop, guint32 block)
{
    const GArray *successors = graph_block(graph, block)->successors;
    for (guint i = 0; i < successors->len; i++) {
        if (index_at(successors, i) == graph_loop(graph, loop)->header)
            return TRUE;
    }
    return FALSE;
}

gboolean flow_graph_is_exit(const FlowGraph *graph, guint32 loop, guint32 block)
{
    const GArray *successors = graph_block(graph, block)->successors;
    for (guint i = 0; i < successors->len; i++) {
        if (!flow_graph_holds(graph, loop, index_at(successors, i)))
            return TRUE;
    }
    return graph_block(graph, block)->leaves_routine;
}

GArray *flow_graph_own_operations(const FlowGraph *graph, guint32 loop)
{
    const GArray *blocks = graph_loop(graph, loop)->blocks;
    GArray *own = indexes_new();

    for (guint i = 0; i < blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, index_at(blocks, i));
        for (guint index = block->first; block->loop == loop && index < block->end; index++)
            indexes_add(own, index);
    }
    return own;
}
