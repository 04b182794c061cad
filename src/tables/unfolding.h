/* The branches of a tree that a user has opened or closed. They are known by the names on their
 * paths, so they can be found again under another filter, or in newer data. */
#pragma once

#include "tables/table.h"

typedef GHashTable Unfolding;

Unfolding *unfolding_new(void);

/* Opens or closes the branch, and remembers that. */
void unfolding_set_open(Unfolding *unfolding, Table *tree, ItemId item, gboolean opens);

void unfolding_apply(Unfolding *unfolding, Table *tree);
