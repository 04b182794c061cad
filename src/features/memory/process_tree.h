/* The tree of the processes that the filter keeps. */
#pragma once

#include "query/query.h"

typedef struct {
    GArray *order; /* Process indexes, each followed by its descendants. */
    guint *depths; /* By process index. */
} ProcessTree;

ProcessTree *process_tree_new(const Query *query);
void process_tree_free(ProcessTree *process_tree);
