/* The branches of a tree that a user has opened or closed. They are known by the names on their
 * paths, so they can be found again under another filter, or in newer data. */
#pragma once

#include "present/tables/table.h"

typedef GHashTable OpenBranches;

OpenBranches *open_branches_new(void);

/* Opens or closes the branch, and remembers that. */
void open_branches_set_open(OpenBranches *open_branches, Table *tree, ItemId item, gboolean opens);

void open_branches_apply(OpenBranches *open_branches, Table *tree);
