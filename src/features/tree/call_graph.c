#include "features/tree/call_graph.h"

#include "model/order.h"

#include <glib/gi18n.h>

/* More could not be read, nor laid out quickly. */
enum {
    MOST_NODES = 80,
    MOST_EDGES = 200,
};

/* An edge is kept from this part of the threshold on. */
#define EDGE_THRESHOLD_FACTOR 0.2

typedef struct {
    const Query *query;
    CallGraph *graph;
    CallTree *tree;
    Cost *selves; /* By tree node, of the stacks that count. */
    Cost *totals;

    /* While the tree is walked. */
    guint *open_calls; /* By function, or by edge. */
    GraphNode *by_function;
    guint32 *positions; /* By function. */
    guint32 *callers;   /* By tree node: the nearest one above it that is drawn. */
} Builder;

static void sum_tree(Builder *builder, FunctionId focus)
{
    guint count = call_tree_node_count(builder->tree);
    g_autofree gboolean *counts = g_new0(gboolean, count);
    counts[CALL_TREE_ROOT] = focus == NO_ID;

    for (NodeId id = CALL_TREE_ROOT + 1; id < count; id++) {
        const CallNode *node = call_tree_node(builder->tree, id);
        counts[id] = counts[node->parent] || node->function == focus;
        if (counts[id])
            builder->selves[id] = builder->totals[id] = node->self;
    }
    for (NodeId id = count; id-- > CALL_TREE_ROOT + 1;)
        cost_add(&builder->totals[call_tree_node(builder->tree, id)->parent], builder->totals[id]);
}

static guint64 calls_of(const Builder *builder, NodeId id)
{
    return metric_counts_calls(builder->query->metric)
               ? call_tree_node(builder->tree, id)->self.hits
               : 0;
}

static void sum_function(NodeId id, gboolean is_entering, gpointer data)
{
    const Builder *builder = data;
    if (cost_is_nothing(builder->totals[id]))
        return;

    FunctionId function = call_tree_node(builder->tree, id)->function;
    GraphNode *node = &builder->by_function[function];
    if (!is_entering) {
        builder->open_calls[function]--;
        return;
    }

    node->function = function;
    node->calls += calls_of(builder, id);
    cost_add(&node->self, builder->selves[id]);
    if (builder->open_calls[function]++ == 0)
        cost_add(&node->total, builder->totals[id]);
}

static int compare_nodes(gconstpointer first, gconstpointer second, gpointer code)
{
    const GraphNode *a = first;
    const GraphNode *b = second;
    return a->total.weight != b->total.weight
               ? ORDER_DESCENDING(a->total.weight, b->total.weight)
               : code_compare_functions(code, a->function, b->function);
}

/* What libc calls on its way to main would only make the graph taller. A stack that is cut
 * short gives main a second place in the tree. */
static void leave_out_start_up(Builder *builder)
{
    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(builder->tree); id++) {
        const CallNode *node = call_tree_node(builder->tree, id);
        if (strcmp(code_function(builder->query->code, node->function)->name, "main") != 0)
            continue;

        for (NodeId above = node->parent; above != CALL_TREE_ROOT;) {
            const CallNode *caller = call_tree_node(builder->tree, above);
            GraphNode *drawn = &builder->by_function[caller->function];
            if (code_function(builder->query->code, caller->function)->name[0] == '_' &&
                cost_is_nothing(drawn->self))
                drawn->total = (Cost){0};
            above = caller->parent;
        }
    }
}

static void choose_nodes(Builder *builder, CallGraph *graph, double least_weight)
{
    const Code *code = builder->query->code;
    guint count = 0;

    for (FunctionId id = 0; id < code->functions->len; id++) {
        const GraphNode *node = &builder->by_function[id];
        builder->positions[id] = NO_ID;
        count += !cost_is_nothing(node->total);
        if (!cost_is_nothing(node->total) && (double)node->total.weight >= least_weight)
            g_array_append_vals(graph->nodes, node, 1);
    }
    g_array_sort_with_data(graph->nodes, compare_nodes, (gpointer)code);
    g_array_set_size(graph->nodes, MIN(graph->nodes->len, MOST_NODES));
    graph->left_out = count - graph->nodes->len;

    for (guint i = 0; i < graph->nodes->len; i++)
        builder->positions[call_graph_node(graph, i)->function] = i;
}

/* The edges are first a full table, by caller and callee. */
static void sum_edge(NodeId id, gboolean is_entering, gpointer data)
{
    const Builder *builder = data;
    const CallGraph *graph = builder->graph;
    if (cost_is_nothing(builder->totals[id]))
        return;

    const CallNode *node = call_tree_node(builder->tree, id);
    guint32 callee = builder->positions[node->function];
    NodeId above = builder->callers[node->parent];
    builder->callers[id] = callee != NO_ID ? id : above;
    if (callee == NO_ID || above == CALL_TREE_ROOT)
        return;

    guint32 caller = builder->positions[call_tree_node(builder->tree, above)->function];
    guint index = caller * graph->nodes->len + callee;
    GraphEdge *edge = &g_array_index(graph->edges, GraphEdge, index);
    if (!is_entering) {
        builder->open_calls[index]--;
        return;
    }

    edge->is_indirect = above != node->parent && (edge->is_indirect || cost_is_nothing(edge->cost));
    edge->caller = caller;
    edge->callee = callee;
    edge->calls += calls_of(builder, id);
    if (builder->open_calls[index]++ == 0) {
        cost_add(&edge->cost, builder->totals[id]);
        graph->edge_of_node[id] = index;
    }
}

static int compare_edges(gconstpointer first, gconstpointer second)
{
    const GraphEdge *a = first;
    const GraphEdge *b = second;
    return a->cost.weight != b->cost.weight ? ORDER_DESCENDING(a->cost.weight, b->cost.weight)
                                            : ORDER_DESCENDING(a->cost.hits, b->cost.hits);
}

/* Each routine keeps its costliest caller, so that none hangs in the air. */
static void choose_edges(CallGraph *graph, double least_weight)
{
    gboolean has_caller[MOST_NODES] = {0};
    guint kept = 0;
    g_array_sort(graph->edges, compare_edges);

    for (guint i = 0; i < graph->edges->len && !cost_is_nothing(call_graph_edge(graph, i)->cost);
         i++) {
        GraphEdge edge = *call_graph_edge(graph, i);
        if (has_caller[edge.callee] &&
            ((double)edge.cost.weight < least_weight || kept >= MOST_EDGES))
            continue;
        has_caller[edge.callee] |= edge.caller != edge.callee;
        g_array_index(graph->edges, GraphEdge, kept++) = edge;
    }
    g_array_set_size(graph->edges, kept);
}

/* From places in the full table to places among the chosen edges. */
static void renumber_edges(CallGraph *graph, guint node_count)
{
    g_autoptr(IdMap) chosen = id_map_new();
    for (guint i = 0; i < graph->edges->len; i++) {
        const GraphEdge *edge = call_graph_edge(graph, i);
        id_map_set(chosen, edge->caller * graph->nodes->len + edge->callee, i);
    }
    for (NodeId id = 0; id < node_count; id++)
        graph->edge_of_node[id] = id_map_get(chosen, graph->edge_of_node[id]);
}

CallGraph *call_graph_new(const Query *query, double threshold, FunctionId focus)
{
    guint node_count = call_tree_node_count(query_tree(query));
    guint function_count = query->code->functions->len + 1;
    g_autofree Cost *selves = g_new0(Cost, node_count);
    g_autofree Cost *totals = g_new0(Cost, node_count);
    g_autofree guint32 *callers = g_new0(guint32, node_count);
    g_autofree guint *open_calls = g_new0(guint, MAX(function_count, MOST_NODES * MOST_NODES));
    g_autofree GraphNode *by_function = g_new0(GraphNode, function_count);
    g_autofree guint32 *positions = g_new(guint32, function_count);

    CallGraph *graph = g_new0(CallGraph, 1);
    Builder builder = {query,      graph,       query_tree(query), selves, totals,
                       open_calls, by_function, positions,         callers};
    graph->nodes = g_array_new(FALSE, FALSE, sizeof(GraphNode));
    graph->edges = g_array_new(FALSE, TRUE, sizeof(GraphEdge));
    graph->edge_of_node = g_new(guint32, node_count);
    for (NodeId id = 0; id < node_count; id++)
        graph->edge_of_node[id] = NO_ID;

    sum_tree(&builder, focus);
    double least_weight = threshold * (double)totals[CALL_TREE_ROOT].weight;
    call_tree_walk(builder.tree, sum_function, &builder);
    leave_out_start_up(&builder);
    choose_nodes(&builder, graph, least_weight);

    g_array_set_size(graph->edges, graph->nodes->len * graph->nodes->len);
    call_tree_walk(builder.tree, sum_edge, &builder);
    choose_edges(graph, EDGE_THRESHOLD_FACTOR * least_weight);
    renumber_edges(graph, node_count);
    return graph;
}

void call_graph_free(CallGraph *graph)
{
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
    g_free(graph->edge_of_node);
    g_free(graph);
}

char *call_graph_describe_node(const Query *query, const GraphNode *node)
{
    g_autofree char *total = unit_format(UNIT_SHARE, query_share(query, node->total));
    g_autofree char *self = unit_format(UNIT_SHARE, query_share(query, node->self));
    return node->self.weight > 0 ? g_strdup_printf(_("%s, self %s"), total, self)
                                 : g_steal_pointer(&total);
}

char *call_graph_describe_edge(const Query *query, const GraphEdge *edge)
{
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, edge->cost));
    g_autofree char *calls = unit_format(UNIT_COUNT, (double)edge->calls);
    return edge->calls > 0 ? g_strdup_printf("%s, %s×", share, calls) : g_steal_pointer(&share);
}
