/* What the transforms share that charge some code to its callers. */
#pragma once

#include "query/transforms/transform.h"

typedef gboolean (*SitePredicate)(const Code *code, const Site *site, gconstpointer data);

/* Takes the hidden sites out of every stack, whether they are frames or were inlined. A stack of
 * nothing else is shown as its outermost routine, or its cost would vanish. */
void hiding_rewrite(const Rewriting *rewriting, SitePredicate is_hidden, gconstpointer data,
                    StackId *rewritten);
