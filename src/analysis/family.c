#include "analysis/family.h"

/* By process index; NO_ID for those whose parent is not among them. */
static guint32 *find_parents(const Analysis *analysis)
{
    g_autoptr(IdMap) owners = id_map_new();
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        id_map_set(owners, process_pid_on_host(process, process->key.pid),
                   analysis_process_index(analysis, i));
    }

    guint32 *parents = g_new0(guint32, analysis->profile->processes->len);
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        guint32 parent = id_map_get(owners, process_pid_on_host(process, process->parent_pid));

        /* 0 stands for an unknown parent, and in perf's files it is also the idle task's pid. */
        if (process->parent_pid == 0)
            parent = NO_ID;

        /* A later owner of the same pid is not the parent. */
        if (parent != NO_ID && profile_process(analysis->profile, parent)->key.start_since_boot >
                                   process->key.start_since_boot)
            parent = NO_ID;
        parents[analysis_process_index(analysis, i)] = parent;
    }
    return parents;
}

typedef struct {
    guint32 first_child;
    guint32 next_sibling;
    gboolean is_listed;
} Links;

static Links *link_children(const Analysis *analysis, const guint32 *parents)
{
    Links *links = g_new0(Links, analysis->profile->processes->len);
    for (guint i = 0; i < analysis->profile->processes->len; i++)
        links[i] = (Links){NO_ID, NO_ID};

    /* The lists come out reversed, which the stack in list_descendants() undoes. */
    for (guint i = 0; i < analysis->processes->len; i++) {
        guint index = analysis_process_index(analysis, i);
        if (parents[index] != NO_ID) {
            links[index].next_sibling = links[parents[index]].first_child;
            links[parents[index]].first_child = index;
        }
    }
    return links;
}

static void list_descendants(Family *family, Links *links, guint root)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(pending, root);

    while (pending->len > 0) {
        guint index = g_array_index(pending, guint, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_append_val(family->order, index);
        links[index].is_listed = TRUE;

        for (guint child = links[index].first_child; child != NO_ID;
             child = links[child].next_sibling) {
            if (!links[child].is_listed) {
                family->depths[child] = family->depths[index] + 1;
                g_array_append_val(pending, child);
            }
        }
    }
}

Family *family_new(const Analysis *analysis)
{
    g_autofree guint32 *parents = find_parents(analysis);
    g_autofree Links *links = link_children(analysis, parents);

    Family *family = g_new(Family, 1);
    family->order = g_array_new(FALSE, FALSE, sizeof(guint));
    family->depths = g_new0(guint, analysis->profile->processes->len);

    for (guint i = 0; i < analysis->processes->len; i++) {
        if (parents[analysis_process_index(analysis, i)] == NO_ID)
            list_descendants(family, links, analysis_process_index(analysis, i));
    }

    /* In an edited file, processes can be each other's parents. */
    for (guint i = 0; i < analysis->processes->len; i++) {
        if (!links[analysis_process_index(analysis, i)].is_listed)
            list_descendants(family, links, analysis_process_index(analysis, i));
    }
    return family;
}

void family_free(Family *family)
{
    g_array_unref(family->order);
    g_free(family->depths);
    g_free(family);
}
