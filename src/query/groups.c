#include "query/groups.h"

#include "model/order.h"
#include "query/rank_costs.h"
#include "query/transforms/within.h"

const char *grouping_name(GroupKind grouping)
{
    static const char *const names[GROUP_KIND_COUNT] = {"routine", "line", "file", "module"};
    return names[grouping];
}

static Group *group_at(GArray *groups, guint32 index)
{
    return &g_array_index(groups, Group, index);
}

/* Equal for the functions of one group. */
static gconstpointer key_of(const Code *code, GroupKind grouping, FunctionId id)
{
    const Function *function = code_function(code, id);
    if (grouping == GROUP_FILE && function->file != NULL)
        return function->file;
    return code_module(code, function->module);
}

/* Returns each function's group. They come hottest first, so a group's first is its hottest. */
static guint32 *add_self_costs(const Query *query, GroupKind grouping, GArray *groups)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    guint32 *group_of = g_new0(guint32, query->code->functions->len);

    for (guint i = 0; i < query_flat(query)->functions->len; i++) {
        FunctionId id = flat_function(query_flat(query), i);
        const Function *function = code_function(query->code, id);
        const char *file = grouping == GROUP_FILE ? function->file : NULL;
        gconstpointer key = key_of(query->code, grouping, id);

        if (!g_hash_table_contains(indexes, key)) {
            g_hash_table_insert(indexes, (gpointer)key, GUINT_TO_POINTER(groups->len));
            g_array_append_vals(groups, &(Group){file, function->module, id}, 1);
        }
        group_of[id] = GPOINTER_TO_UINT(g_hash_table_lookup(indexes, key));
        cost_add(&group_at(groups, group_of[id])->self, query_flat(query)->by_function[id].self);
    }
    return group_of;
}

static gboolean enters_group(const CallTree *tree, const CallNode *node, const guint32 *group_of)
{
    guint32 group = group_of[node->function];

    while (node->parent != CALL_TREE_ROOT) {
        node = call_tree_node(tree, node->parent);
        if (group_of[node->function] == group)
            return FALSE;
    }
    return TRUE;
}

static int compare_groups(gconstpointer first, gconstpointer second)
{
    return ORDER_DESCENDING(((const Group *)first)->self.weight,
                            ((const Group *)second)->self.weight);
}

GArray *groups_new(const Query *query, GroupKind grouping)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_autofree guint32 *group_of = add_self_costs(query, grouping, groups);

    for (NodeId id = CALL_TREE_ROOT + 1; id < call_tree_node_count(query_tree(query)); id++) {
        const CallNode *node = call_tree_node(query_tree(query), id);
        if (enters_group(query_tree(query), node, group_of))
            cost_add(&group_at(groups, group_of[node->function])->total, node->total);
    }
    g_array_sort(groups, compare_groups);
    return groups;
}

typedef struct {
    GroupKind grouping;
    GHashTable *indexes; /* By key. */
} GroupFinder;

static guint32 group_of_stack(const Query *query, StackId stack, gconstpointer data)
{
    const GroupFinder *finder = data;
    FunctionId function = code_stack_site(query->code, stack)->function;
    return GPOINTER_TO_UINT(
        g_hash_table_lookup(finder->indexes, key_of(query->code, finder->grouping, function)));
}

Spread *groups_spread(const Query *query, GroupKind grouping, const GArray *groups)
{
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < groups->len; i++) {
        FunctionId member = g_array_index(groups, Group, i).hottest;
        g_hash_table_insert(indexes, (gpointer)key_of(query->code, grouping, member),
                            GUINT_TO_POINTER(i));
    }
    return rank_costs_spread(
        query, &(ItemMap){groups->len, group_of_stack, &(GroupFinder){grouping, indexes}});
}

FunctionId groups_find_routine(const Query *query, const char *name)
{
    const Filter naming = {.within = (char *)name};
    FunctionId by_short_name = NO_ID;

    for (guint i = 0; i < query_flat(query)->functions->len; i++) {
        FunctionId id = flat_function(query_flat(query), i);
        const Function *function = code_function(query->code, id);
        if (filter_names_function(&naming, function))
            return id;
        if (by_short_name == NO_ID && within_is_short_name(name, function))
            by_short_name = id;
    }
    return by_short_name;
}

FunctionId groups_hottest_routine(const Query *query)
{
    const GArray *functions = query_flat(query)->functions;

    for (guint i = 0; i < functions->len; i++) {
        if (!code_is_marker(query->code, g_array_index(functions, FunctionId, i)))
            return g_array_index(functions, FunctionId, i);
    }
    return functions->len > 0 ? g_array_index(functions, FunctionId, 0) : NO_ID;
}
