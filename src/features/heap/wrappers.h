/* Knows a wrapper by what it does, whatever its name: it allocates at a single line, in sizes that
 * its callers choose. */
#pragma once

#include "features/heap/owner_search.h"
#include "query/transforms/transform.h"

/* By function. `owners` is by stack of the rewriting's `from`. All processes are taken together, so
 * that a choice among them changes no owner. */
gboolean *wrappers_find(const Rewriting *rewriting, const CallPlace *owners);
