#include "present/tables/open_branches.h"

OpenBranches *open_branches_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

/* For each row in turn. `paths` holds the hashes of the rows above it, by their depths. */
static gpointer step_to_row(GArray *paths, const Table *tree, guint row)
{
    ItemId item = table_item(tree, row);
    guint depth = table_depth(tree, item);
    const char *name = code_function(tree->query->code, table_function(tree, item))->name;

    g_array_set_size(paths, depth + 1);
    guint above = depth > 0 ? g_array_index(paths, guint, depth - 1) : 0;
    g_array_index(paths, guint, depth) = above * 31 + g_str_hash(name);
    return GUINT_TO_POINTER(g_array_index(paths, guint, depth));
}

void open_branches_set_open(OpenBranches *open_branches, Table *tree, ItemId item, gboolean opens)
{
    g_autoptr(GArray) paths = g_array_new(FALSE, TRUE, sizeof(guint));

    for (guint row = 0; row < tree->items->len; row++) {
        gpointer path = step_to_row(paths, tree, row);
        if (table_item(tree, row) == item) {
            g_hash_table_insert(open_branches, path,
                                GUINT_TO_POINTER(opens ? BRANCH_OPEN : BRANCH_CLOSED));
            break;
        }
    }
    tree->kind->set_open(tree, item, opens);
}

/* Opening a branch only adds rows below the current one. */
void open_branches_apply(OpenBranches *open_branches, Table *tree)
{
    g_autoptr(GArray) paths = g_array_new(FALSE, TRUE, sizeof(guint));

    for (guint row = 0; row < tree->items->len; row++) {
        Branch wanted =
            GPOINTER_TO_UINT(g_hash_table_lookup(open_branches, step_to_row(paths, tree, row)));
        Branch found = table_branch(tree, table_item(tree, row));
        if (wanted != BRANCH_NONE && found != BRANCH_NONE && found != wanted)
            tree->kind->set_open(tree, table_item(tree, row), wanted == BRANCH_OPEN);
    }
}
