/* Divides a routine's operations at its branches. */
#pragma once

#include "binary/loops/operation.h"

typedef struct {
    guint first; /* Its operations. */
    guint end;
    GArray *successors;
    GArray *predecessors;
    gboolean leaves_routine;

    /* When the search that ordered the blocks came to it, and how many it had seen on leaving. */
    guint entered;
    guint left;

    guint32 loop; /* The innermost, once they are found; or NO_ID. */
} BasicBlock;

/* Those that can be reached, in reverse postorder: an edge goes to a later block, unless it closes
 * a loop. There must be some operations. */
GArray *basic_blocks_find(const GArray *operations);

/* For arrays of indexes, such as `successors`. */
static inline guint32 index_at(const GArray *indexes, guint position)
{
    return g_array_index(indexes, guint32, position);
}

static inline GArray *indexes_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint32));
}

static inline void indexes_add(GArray *indexes, guint32 index)
{
    g_array_append_val(indexes, index);
}
