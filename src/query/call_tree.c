#include "query/call_tree.h"

#include "model/order.h"

/* In a bottom-up tree: a top-down node with self time, and how far up its callers we have come. */
typedef struct {
    NodeId sampled;
    NodeId reached;
} Trail;

typedef struct {
    CallNode node;
    GArray *children; /* NULL if there are none, or none yet. */
    GArray *trails;   /* Until the children are made from them. */
} Entry;

struct CallTree {
    const Code *code;
    const CallTree *top_down; /* Of a bottom-up tree. */
    GArray *entries;
    IdMap *child_ids;
    NodeId *stack_nodes; /* Of a top-down tree. */
};

static Entry *entry_of(const CallTree *tree, NodeId id)
{
    return &g_array_index(tree->entries, Entry, id);
}

static void clear_entry(gpointer data)
{
    Entry *entry = data;
    g_clear_pointer(&entry->children, g_array_unref);
    g_clear_pointer(&entry->trails, g_array_unref);
}

static CallTree *tree_new(const Code *code)
{
    CallTree *tree = g_new0(CallTree, 1);
    tree->code = code;
    tree->child_ids = id_map_new();
    tree->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(tree->entries, clear_entry);

    Entry root = {.node = {.function = NO_ID, .parent = NO_ID}};
    g_array_append_val(tree->entries, root);
    return tree;
}

void call_tree_free(CallTree *tree)
{
    g_array_unref(tree->entries);
    id_map_free(tree->child_ids);
    g_free(tree->stack_nodes);
    g_free(tree);
}

static NodeId find_or_add_child(CallTree *tree, NodeId parent, FunctionId function)
{
    NodeId id = id_map_get(tree->child_ids, id_pair(parent, function));
    if (id != NO_ID)
        return id;

    id = tree->entries->len;
    id_map_set(tree->child_ids, id_pair(parent, function), id);

    Entry *above = entry_of(tree, parent);
    if (above->children == NULL)
        above->children = g_array_new(FALSE, FALSE, sizeof(NodeId));
    g_array_append_val(above->children, id);

    Entry entry = {
        .node = {function, parent, parent == CALL_TREE_ROOT ? 0 : above->node.depth + 1}};
    g_array_append_val(tree->entries, entry);
    return id;
}

static int compare_siblings(gconstpointer first, gconstpointer second, gpointer data)
{
    const CallTree *tree = data;
    const CallNode *a = call_tree_node(tree, *(const NodeId *)first);
    const CallNode *b = call_tree_node(tree, *(const NodeId *)second);

    if (a->total.weight != b->total.weight)
        return ORDER_DESCENDING(a->total.weight, b->total.weight);
    return code_compare_functions(tree->code, a->function, b->function);
}

static void sort_children(CallTree *tree, NodeId id)
{
    if (entry_of(tree, id)->children != NULL)
        g_array_sort_with_data(entry_of(tree, id)->children, compare_siblings, tree);
}

/* Stacks that the filter has emptied get no nodes. */
static gboolean *find_used_stacks(const Code *code, const Costs *costs)
{
    gboolean *is_used = g_new0(gboolean, code->stacks->len);

    for (StackId id = code->stacks->len; id-- > 0;) {
        StackId parent = code_stack(code, id)->parent;
        is_used[id] |= !cost_is_nothing(costs->by_stack[id]);
        if (is_used[id] && parent != NO_ID)
            is_used[parent] = TRUE;
    }
    return is_used;
}

static void add_stack(CallTree *tree, StackId id, Cost cost)
{
    const Code *code = tree->code;
    const Stack *stack = code_stack(code, id);
    NodeId node = stack->parent != NO_ID ? tree->stack_nodes[stack->parent] : CALL_TREE_ROOT;

    for (guint depth = code_site_count(code, stack->frame); depth-- > 0;)
        node = find_or_add_child(tree, node, code_site(code, stack->frame, depth)->function);

    tree->stack_nodes[id] = node;
    cost_add(&entry_of(tree, node)->node.self, cost);
}

static CallTree *new_top_down(const Query *query)
{
    const Code *code = query->code;
    const Costs *costs = query_costs(query);
    CallTree *tree = tree_new(code);
    g_autofree gboolean *is_used = find_used_stacks(code, costs);
    tree->stack_nodes = g_new0(NodeId, code->stacks->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        if (is_used[id])
            add_stack(tree, id, costs->by_stack[id]);
    }

    for (NodeId id = tree->entries->len; id-- > 0;) {
        CallNode *node = &entry_of(tree, id)->node;
        cost_add(&node->total, node->self);
        if (id != CALL_TREE_ROOT)
            cost_add(&entry_of(tree, node->parent)->node.total, node->total);
        sort_children(tree, id);
    }
    return tree;
}

QUERY_DEFINE_CACHED(CallTree *, query_tree, new_top_down, call_tree_free)

static void add_trail(Entry *entry, Trail trail)
{
    if (entry->trails == NULL)
        entry->trails = g_array_new(FALSE, FALSE, sizeof(Trail));
    g_array_append_val(entry->trails, trail);
}

CallTree *call_tree_new_bottom_up(const Query *query)
{
    const CallTree *top_down = query_tree(query);
    CallTree *tree = tree_new(query->code);
    Entry *root = entry_of(tree, CALL_TREE_ROOT);
    tree->top_down = top_down;
    root->node.total = call_tree_node(top_down, CALL_TREE_ROOT)->total;

    for (NodeId id = 0; id < call_tree_node_count(top_down); id++) {
        if (!cost_is_nothing(call_tree_node(top_down, id)->self))
            add_trail(root, (Trail){id, id});
    }
    return tree;
}

static void follow_trails(CallTree *tree, NodeId id)
{
    g_autoptr(GArray) trails = g_steal_pointer(&entry_of(tree, id)->trails);

    for (guint i = 0; i < trails->len; i++) {
        Trail trail = g_array_index(trails, Trail, i);
        const CallNode *reached = call_tree_node(tree->top_down, trail.reached);
        Cost cost = call_tree_node(tree->top_down, trail.sampled)->self;

        Entry *child = entry_of(tree, find_or_add_child(tree, id, reached->function));
        cost_add(&child->node.total, cost);
        if (id == CALL_TREE_ROOT)
            cost_add(&child->node.self, cost);
        if (reached->parent != CALL_TREE_ROOT)
            add_trail(child, (Trail){trail.sampled, reached->parent});
    }
    sort_children(tree, id);
}

Children call_tree_children(CallTree *tree, NodeId id)
{
    if (entry_of(tree, id)->trails != NULL)
        follow_trails(tree, id);

    const GArray *children = entry_of(tree, id)->children;
    if (children == NULL)
        return (Children){0};
    return (Children){(NodeId *)children->data, children->len};
}

const CallNode *call_tree_node(const CallTree *tree, NodeId id)
{
    return &entry_of(tree, id)->node;
}

guint call_tree_node_count(const CallTree *tree)
{
    return tree->entries->len;
}

/* Without recursion, since stacks can be thousands deep. */
void call_tree_walk(CallTree *tree, NodeVisitor visit, gpointer data)
{
    typedef struct {
        NodeId node;
        guint next_child;
    } Step;

    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_append_vals(path, &(Step){CALL_TREE_ROOT}, 1);

    while (path->len > 0) {
        Step *step = &g_array_index(path, Step, path->len - 1);
        Children children = call_tree_children(tree, step->node);

        if (step->next_child < children.count) {
            NodeId child = children.ids[step->next_child++];
            visit(child, TRUE, data);
            g_array_append_vals(path, &(Step){child}, 1);
            continue;
        }
        if (step->node != CALL_TREE_ROOT)
            visit(step->node, FALSE, data);
        g_array_set_size(path, path->len - 1);
    }
}

NodeId *call_tree_list_parents(const CallTree *tree)
{
    NodeId *parents = g_new(NodeId, tree->entries->len);
    for (NodeId id = 0; id < tree->entries->len; id++)
        parents[id] = call_tree_node(tree, id)->parent;
    return parents;
}

NodeId call_tree_deepest_node(const CallTree *bottom_up, NodeId top_down_node)
{
    NodeId deepest = CALL_TREE_ROOT;

    while (top_down_node != CALL_TREE_ROOT) {
        const CallNode *reached = call_tree_node(bottom_up->top_down, top_down_node);
        NodeId child = id_map_get(bottom_up->child_ids, id_pair(deepest, reached->function));
        if (child == NO_ID)
            break;
        deepest = child;
        top_down_node = reached->parent;
    }
    return deepest;
}

NodeId call_tree_node_of_stack(const CallTree *top_down, StackId stack)
{
    return top_down->stack_nodes[stack];
}

static int compare_totals(gconstpointer first, gconstpointer second, gpointer tree)
{
    return ORDER_DESCENDING(call_tree_node(tree, *(const NodeId *)first)->total.weight,
                            call_tree_node(tree, *(const NodeId *)second)->total.weight);
}

void call_tree_sort_by_cost(const CallTree *tree, GArray *nodes)
{
    g_array_sort_with_data(nodes, compare_totals, (gpointer)tree);
}

GArray *call_tree_find_focus(const Query *query)
{
    const CallTree *tree = query_tree(query);
    GArray *roots = g_array_new(FALSE, FALSE, sizeof(NodeId));
    g_autofree gboolean *is_within = g_new0(gboolean, call_tree_node_count(tree));

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(tree); id++) {
        const CallNode *node = call_tree_node(tree, id);
        is_within[id] =
            is_within[node->parent] ||
            filter_names_function(query->filter, code_function(query->code, node->function));
        if (is_within[id] && !is_within[node->parent])
            g_array_append_val(roots, id);
    }
    call_tree_sort_by_cost(tree, roots);
    return roots;
}
