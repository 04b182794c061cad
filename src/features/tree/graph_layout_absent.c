/* Takes the place of graph_layout.c in a build without graphviz. */

#include "features/tree/graph_layout.h"

GraphLayout *graph_layout_new(const CallGraph *graph, const Box *boxes, Box label)
{
    return NULL;
}

void graph_layout_free(GraphLayout *layout)
{
}

gboolean graph_layout_is_built_in(void)
{
    return FALSE;
}
