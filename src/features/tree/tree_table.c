#include "features/tree/tree_table.h"

#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

/* The hot path goes on while one child holds this much of its parent's cost, and of the whole. */
#define HOT_CHILD_SHARE 0.25
#define HOT_SHARE_OF_ALL 0.02

typedef struct {
    CallTree *tree;
    CallTree *own_tree;  /* A bottom-up one is the table's to free. */
    GArray *roots;       /* The NodeIds of the first level. */
    gboolean is_focused; /* They are those of the routine that the filter keeps within. */
    GHashTable *open_nodes;
    NodeId hottest;
    guint spread_count; /* The nodes that the table's spreads cover. */
} Outline;

static void outline_free(gpointer data)
{
    Outline *outline = data;
    g_clear_pointer(&outline->own_tree, call_tree_free);
    g_array_unref(outline->roots);
    g_hash_table_unref(outline->open_nodes);
    g_free(outline);
}

static const CallNode *node_of(const Table *table, ItemId item)
{
    return call_tree_node(((Outline *)table->source)->tree, item);
}

static gboolean is_open(const Outline *outline, NodeId node)
{
    return g_hash_table_contains(outline->open_nodes, GUINT_TO_POINTER(node));
}

static void open_node(Outline *outline, NodeId node)
{
    g_hash_table_add(outline->open_nodes, GUINT_TO_POINTER(node));
}

static Children children_of(const Outline *outline, NodeId node)
{
    if (node == CALL_TREE_ROOT)
        return (Children){(const NodeId *)outline->roots->data, outline->roots->len};
    return call_tree_children(outline->tree, node);
}

static void push_children(GArray *pending, Children children)
{
    for (guint i = children.count; i-- > 0;)
        g_array_append_val(pending, children.ids[i]);
}

/* Lists the visible nodes depth first, and on the way opens those of `open_weight` or more. */
static void list_rows(Outline *outline, guint64 open_weight, GArray *rows)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(NodeId));
    push_children(pending, children_of(outline, CALL_TREE_ROOT));
    g_array_set_size(rows, 0);

    while (pending->len > 0) {
        NodeId node = g_array_index(pending, NodeId, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_append_val(rows, node);

        if (call_tree_node(outline->tree, node)->total.weight >= open_weight)
            open_node(outline, node);
        if (is_open(outline, node))
            push_children(pending, call_tree_children(outline->tree, node));
    }
}

static guint32 deepest_node_of_stack(const Query *query, StackId stack, gconstpointer tree)
{
    return call_tree_deepest_node(tree, call_tree_node_of_stack(query_tree(query), stack));
}

/* Of the nodes that are made so far. */
static Spread *spread_totals(const Query *query, const Outline *outline)
{
    guint count = call_tree_node_count(outline->tree);
    if (outline->own_tree == NULL)
        return rank_costs_spread_totals(query, NULL, count);

    g_autofree NodeId *parents = call_tree_list_parents(outline->tree);
    return rank_costs_spread(query,
                             &(ItemMap){count, deepest_node_of_stack, outline->tree, parents});
}

static gboolean lacks_spreads(const Table *table)
{
    const Outline *outline = table->source;

    for (guint i = 0; table->spreads != NULL && i < table->all_items->len; i++) {
        if (g_array_index(table->all_items, ItemId, i) >= outline->spread_count)
            return TRUE;
    }
    return FALSE;
}

static void update_rows(Table *table)
{
    Outline *outline = table->source;
    list_rows(outline, G_MAXUINT64, table->all_items);

    /* A bottom-up tree grows as it is opened. */
    if (lacks_spreads(table)) {
        g_free(table->spreads);
        table->spreads = spread_totals(table->query, outline);
        outline->spread_count = call_tree_node_count(outline->tree);
    }
    table_refresh(table);
}

static NodeId open_hot_path(Outline *outline)
{
    NodeId node = CALL_TREE_ROOT;
    double all = (double)call_tree_node(outline->tree, node)->total.weight;

    for (;;) {
        Children children = children_of(outline, node);
        if (children.count == 0)
            return node != CALL_TREE_ROOT ? node : NO_ID;

        double whole = (double)call_tree_node(outline->tree, node)->total.weight;
        double part = (double)call_tree_node(outline->tree, children.ids[0])->total.weight;
        open_node(outline, node);
        if (node != CALL_TREE_ROOT && part < fmax(HOT_CHILD_SHARE * whole, HOT_SHARE_OF_ALL * all))
            return node;
        node = children.ids[0];
    }
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return node_of(table, item)->function;
}

/* The node of the first level that it lies under, or NO_ID if it is a caller of a focused routine.
 */
static NodeId root_above(const Table *table, NodeId node)
{
    const Outline *outline = table->source;
    NodeId root = NO_ID;
    for (; node != CALL_TREE_ROOT; node = node_of(table, node)->parent) {
        const Function *function = code_function(table->query->code, function_of(table, node));
        if (!outline->is_focused || filter_names_function(table->query->filter, function))
            root = node;
    }
    return root;
}

static gboolean has_row(const Table *table, NodeId node)
{
    return !((const Outline *)table->source)->is_focused || root_above(table, node) != NO_ID;
}

static guint depth_of(const Table *table, ItemId item)
{
    const Outline *outline = table->source;
    guint above = outline->is_focused ? node_of(table, root_above(table, item))->depth : 0;
    return node_of(table, item)->depth - above;
}

static Branch branch_of(const Table *table, ItemId item)
{
    Outline *outline = table->source;
    if (call_tree_children(outline->tree, item).count == 0)
        return BRANCH_NONE;
    return is_open(outline, item) ? BRANCH_OPEN : BRANCH_CLOSED;
}

static void set_open(Table *table, ItemId item, gboolean opens)
{
    Outline *outline = table->source;
    if (opens)
        open_node(outline, item);
    else
        g_hash_table_remove(outline->open_nodes, GUINT_TO_POINTER(item));
    update_rows(table);
}

static void open_way_to(Table *table, ItemId item)
{
    for (NodeId id = node_of(table, item)->parent; id != NO_ID; id = node_of(table, id)->parent)
        open_node(table->source, id);
    update_rows(table);
}

/* From the bottom up every routine is on the first level, and its callers are made on demand. */
static gboolean is_candidate(const Table *table, NodeId node)
{
    const Outline *outline = table->source;
    return outline->own_tree != NULL ? node_of(table, node)->depth == 0 : has_row(table, node);
}

static ItemId reveal(Table *table, FunctionId function)
{
    Outline *outline = table->source;
    NodeId best = NO_ID;

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(outline->tree); id++) {
        const CallNode *node = node_of(table, id);
        if (node->function == function && is_candidate(table, id) &&
            (best == NO_ID || node->total.weight > node_of(table, best)->total.weight))
            best = id;
    }
    if (best != NO_ID)
        open_way_to(table, best);
    return best;
}

static GArray *find(const Table *table, const char *text)
{
    const Outline *outline = table->source;
    const Code *code = table->query->code;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(NodeId));

    g_autofree gboolean *matches = g_new(gboolean, code->functions->len);
    for (FunctionId id = 0; id < code->functions->len; id++)
        matches[id] = strcasestr(code_function(code, id)->name, text) != NULL;

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(outline->tree); id++) {
        if (matches[function_of(table, id)] && is_candidate(table, id))
            g_array_append_val(found, id);
    }
    call_tree_sort_by_cost(outline->tree, found);
    return found;
}

static Cell total(const Table *table, ItemId item)
{
    return cell_amount(table, node_of(table, item)->total);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, node_of(table, item)->total);
}

static Cell self(const Table *table, ItemId item)
{
    return cell_amount(table, node_of(table, item)->self);
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_calls(table, node_of(table, item)->self);
}

/* From the bottom up, a node's total is the first-level routine's own. */
static Cell calls_by_this_way(const Table *table, ItemId item)
{
    return cell_calls(table, node_of(table, item)->total);
}

static const Column top_down_columns[] = {
    {"routine", N_("Routine and what it calls"), CELL_TEXT, COLUMN_NAMES_ROW,
     cell_of_function_name},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, COLUMN_HAS_BAR, total_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"self", N_("Self"), CELL_AMOUNT, 0, self},
    {"module", N_("Module"), CELL_TEXT, COLUMN_IS_MINOR, cell_of_module_name},
    {"calls", N_("Calls"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, calls},
    {0},
};

static const Column bottom_up_columns[] = {
    {"routine", N_("Routine and its callers"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"self", N_("Self"), CELL_AMOUNT, 0, total},
    {"self_share", N_("Self %"), CELL_SHARE, COLUMN_HAS_BAR, total_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"module", N_("Module"), CELL_TEXT, COLUMN_IS_MINOR, cell_of_module_name},
    {"calls", N_("Calls"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, calls_by_this_way},
    {0},
};

#define TREE_KIND(column_list)                                                                     \
    {                                                                                              \
        .name = "tree", .columns = (column_list), .function = function_of, .depth = depth_of,      \
        .branch = branch_of, .set_open = set_open, .reveal = reveal, .free_source = outline_free,  \
        .find = find, .open_way_to = open_way_to                                                   \
    }

static void choose_roots(Outline *outline, const Query *query, gboolean focuses)
{
    outline->is_focused = focuses && query->filter->within != NULL;
    outline->roots = outline->is_focused ? call_tree_find_focus(query)
                                         : g_array_new(FALSE, FALSE, sizeof(NodeId));

    /* --own-code or a pattern may have charged the focused routine to its callers. */
    if (outline->roots->len == 0) {
        Children first_level = call_tree_children(outline->tree, CALL_TREE_ROOT);
        g_array_append_vals(outline->roots, first_level.ids, first_level.count);
        outline->is_focused = FALSE;
    }
}

static Table *make_table(const Query *query, TreeDirection direction, double open_share,
                         gboolean focuses)
{
    static const TableKind kinds[] = {
        [TREE_TOP_DOWN] = TREE_KIND(top_down_columns),
        [TREE_BOTTOM_UP] = TREE_KIND(bottom_up_columns),
    };

    Outline *outline = g_new0(Outline, 1);
    if (direction == TREE_BOTTOM_UP)
        outline->own_tree = call_tree_new_bottom_up(query);
    outline->tree = direction == TREE_BOTTOM_UP ? outline->own_tree : query_tree(query);
    choose_roots(outline, query, focuses && direction == TREE_TOP_DOWN);
    outline->open_nodes = g_hash_table_new(NULL, NULL);
    outline->hottest = open_hot_path(outline);

    /* From the bottom up, the hot spot is where the path begins. */
    if (direction == TREE_BOTTOM_UP && outline->hottest != NO_ID)
        outline->hottest = call_tree_children(outline->tree, CALL_TREE_ROOT).ids[0];

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(ItemId));
    list_rows(outline, (guint64)(open_share * (double)query_total(query).weight), rows);
    outline->spread_count = call_tree_node_count(outline->tree);
    return table_new_over_ranks(&kinds[direction], query, outline, rows,
                                spread_totals(query, outline));
}

Table *tree_table_new(const Query *query, TreeDirection direction, double open_share)
{
    return make_table(query, direction, open_share, FALSE);
}

Table *tree_table_new_focused(const Query *query, TreeDirection direction)
{
    return make_table(query, direction, TREE_USUAL_OPEN_SHARE, TRUE);
}

ItemId tree_table_hottest(const Table *table)
{
    return ((const Outline *)table->source)->hottest;
}
