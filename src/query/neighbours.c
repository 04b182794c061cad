#include "query/neighbours.h"

#include "model/order.h"
#include "query/rank_costs.h"

/* Whether the call that leads to `node` was already under way further out. */
static gboolean is_repeated_call(const CallTree *tree, const CallNode *node)
{
    const CallNode *callee = call_tree_node(tree, node->parent);
    FunctionId caller_function = callee->function;

    while (callee->parent != CALL_TREE_ROOT) {
        const CallNode *caller = call_tree_node(tree, callee->parent);
        if (callee->function == node->function && caller->function == caller_function)
            return TRUE;
        callee = caller;
    }
    return FALSE;
}

/* The neighbour whose cost includes the node's total, or NO_ID. */
static FunctionId neighbour_at(const CallTree *tree, NodeId id, FunctionId function,
                               NeighbourKind kind)
{
    if (id == CALL_TREE_ROOT)
        return NO_ID;

    const CallNode *node = call_tree_node(tree, id);
    FunctionId caller = call_tree_node(tree, node->parent)->function;
    FunctionId own = kind == NEIGHBOURS_CALLERS ? node->function : caller;
    FunctionId other = kind == NEIGHBOURS_CALLERS ? caller : node->function;
    return own == function && other != NO_ID && !is_repeated_call(tree, node) ? other : NO_ID;
}

static int compare_neighbours(gconstpointer first, gconstpointer second, gpointer code)
{
    const Neighbour *a = first;
    const Neighbour *b = second;

    if (a->cost.weight != b->cost.weight)
        return ORDER_DESCENDING(a->cost.weight, b->cost.weight);
    return code_compare_functions(code, a->function, b->function);
}

GArray *neighbours_of(const Query *query, FunctionId function, NeighbourKind kind)
{
    const CallTree *tree = query_tree(query);
    g_autofree Cost *costs = g_new0(Cost, query->code->functions->len);

    for (NodeId id = 0; id < call_tree_node_count(tree); id++) {
        FunctionId other = neighbour_at(tree, id, function, kind);
        if (other != NO_ID)
            cost_add(&costs[other], call_tree_node(tree, id)->total);
    }

    GArray *neighbours = g_array_new(FALSE, FALSE, sizeof(Neighbour));
    for (FunctionId id = 0; id < query->code->functions->len; id++) {
        if (costs[id].weight > 0)
            g_array_append_vals(neighbours, &(Neighbour){id, costs[id]}, 1);
    }
    g_array_sort_with_data(neighbours, compare_neighbours, (gpointer)query->code);
    return neighbours;
}

Spread *neighbours_spread(const Query *query, FunctionId function, NeighbourKind kind,
                          const GArray *neighbours)
{
    if (rank_group_count(query) < 2)
        return NULL;

    g_autoptr(IdMap) rows = id_map_new();
    for (guint row = 0; row < neighbours->len; row++)
        id_map_set(rows, g_array_index(neighbours, Neighbour, row).function, row);

    guint node_count = call_tree_node_count(query_tree(query));
    g_autofree guint32 *row_of_node = g_new(guint32, node_count);
    for (NodeId id = 0; id < node_count; id++)
        row_of_node[id] = id_map_get(rows, neighbour_at(query_tree(query), id, function, kind));
    return rank_costs_spread_totals(query, row_of_node, neighbours->len);
}
