/* A tree of the functions on stacks, inlined ones too, each where it first appears. A routine's
 * total is then the sum of its nodes, whatever the recursion. */
#pragma once

#include "query/query.h"

typedef struct {
    guint32 parent; /* Or NO_ID. */
    FunctionId function;
} FunctionPath;

typedef struct {
    GArray *paths;
    guint32 *by_stack; /* As shown. */
} FunctionPaths;

const FunctionPaths *query_function_paths(const Query *query);

static inline const FunctionPath *function_path(const FunctionPaths *paths, guint32 index)
{
    return &g_array_index(paths->paths, FunctionPath, index);
}
