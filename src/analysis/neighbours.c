#include "analysis/neighbours.h"

#include "model/order.h"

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

static int compare_neighbours(gconstpointer first, gconstpointer second, gpointer code)
{
    const Neighbour *a = first;
    const Neighbour *b = second;

    if (a->cost.weight != b->cost.weight)
        return ORDER_DESCENDING(a->cost.weight, b->cost.weight);
    return code_compare_functions(code, a->function, b->function);
}

GArray *neighbours_of(const Analysis *analysis, FunctionId function, NeighbourKind kind)
{
    const CallTree *tree = analysis->top_down;
    g_autofree Cost *costs = g_new0(Cost, analysis->code->functions->len);

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(tree); id++) {
        const CallNode *node = call_tree_node(tree, id);
        FunctionId caller = call_tree_node(tree, node->parent)->function;
        FunctionId own = kind == NEIGHBOURS_CALLERS ? node->function : caller;
        FunctionId other = kind == NEIGHBOURS_CALLERS ? caller : node->function;
        if (own == function && other != NO_ID && !is_repeated_call(tree, node))
            cost_add(&costs[other], node->total);
    }

    GArray *neighbours = g_array_new(FALSE, FALSE, sizeof(Neighbour));
    for (FunctionId id = 0; id < analysis->code->functions->len; id++) {
        if (costs[id].weight > 0)
            g_array_append_vals(neighbours, &(Neighbour){id, costs[id]}, 1);
    }
    g_array_sort_with_data(neighbours, compare_neighbours, (gpointer)analysis->code);
    return neighbours;
}
