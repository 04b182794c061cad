#include "features/memory/process_tree.h"

/* By process index; NO_ID for those whose parent is not among them. */
static guint32 *find_parents(const Query *query)
{
    g_autoptr(IdMap) owners = id_map_new();
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        id_map_set(owners, process_pid_on_host(process, process->key.pid),
                   query_process_index(query, i));
    }

    guint32 *parents = g_new0(guint32, query->profile->processes->len);
    for (guint i = 0; i < query->processes->len; i++) {
        const Process *process = query_process(query, i);
        guint32 parent = id_map_get(owners, process_pid_on_host(process, process->parent_pid));

        /* 0 stands for an unknown parent, and in perf's files it is also the idle task's pid. */
        if (process->parent_pid == 0)
            parent = NO_ID;

        /* A later owner of the same pid is not the parent. */
        if (parent != NO_ID && profile_process(query->profile, parent)->key.start_since_boot >
                                   process->key.start_since_boot)
            parent = NO_ID;
        parents[query_process_index(query, i)] = parent;
    }
    return parents;
}

typedef struct {
    guint32 first_child;
    guint32 next_sibling;
    gboolean is_listed;
} Links;

static Links *link_children(const Query *query, const guint32 *parents)
{
    Links *links = g_new0(Links, query->profile->processes->len);
    for (guint i = 0; i < query->profile->processes->len; i++)
        links[i] = (Links){NO_ID, NO_ID};

    /* The lists come out reversed, which the stack in list_descendants() undoes. */
    for (guint i = 0; i < query->processes->len; i++) {
        guint index = query_process_index(query, i);
        if (parents[index] != NO_ID) {
            links[index].next_sibling = links[parents[index]].first_child;
            links[parents[index]].first_child = index;
        }
    }
    return links;
}

static void list_descendants(ProcessTree *process_tree, Links *links, guint root)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(pending, root);

    while (pending->len > 0) {
        guint index = g_array_index(pending, guint, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_append_val(process_tree->order, index);
        links[index].is_listed = TRUE;

        for (guint child = links[index].first_child; child != NO_ID;
             child = links[child].next_sibling) {
            if (!links[child].is_listed) {
                process_tree->depths[child] = process_tree->depths[index] + 1;
                g_array_append_val(pending, child);
            }
        }
    }
}

ProcessTree *process_tree_new(const Query *query)
{
    g_autofree guint32 *parents = find_parents(query);
    g_autofree Links *links = link_children(query, parents);

    ProcessTree *process_tree = g_new(ProcessTree, 1);
    process_tree->order = g_array_new(FALSE, FALSE, sizeof(guint));
    process_tree->depths = g_new0(guint, query->profile->processes->len);

    for (guint i = 0; i < query->processes->len; i++) {
        if (parents[query_process_index(query, i)] == NO_ID)
            list_descendants(process_tree, links, query_process_index(query, i));
    }

    /* In an edited file, processes can be each other's parents. */
    for (guint i = 0; i < query->processes->len; i++) {
        if (!links[query_process_index(query, i)].is_listed)
            list_descendants(process_tree, links, query_process_index(query, i));
    }
    return process_tree;
}

void process_tree_free(ProcessTree *process_tree)
{
    g_array_unref(process_tree->order);
    g_free(process_tree->depths);
    g_free(process_tree);
}
