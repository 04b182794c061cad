/* The flat profile: cost by function, by source line and by module. */
#pragma once

#include "query/call_tree.h"

typedef struct {
    Cost self;
    Cost total;             /* With its callees; recursion counts once. */
    guint64 running_weight; /* Its self weight and that of all costlier functions. */
    guint32 position;       /* In `functions`; NO_ID if it has no cost. */
} FunctionCost;

typedef struct {
    Site site;
    Cost self;
} LineCost;

typedef struct {
    ModuleId module;
    Cost self;
} ModuleCost;

/* The arrays are sorted by self cost, largest first, and leave out what has no cost. */
typedef struct {
    FunctionCost *by_function;
    GArray *functions; /* FunctionIds. */
    GArray *lines;
    GArray *modules;
} Flat;

const Flat *query_flat(const Query *query);

static inline FunctionId flat_function(const Flat *flat, guint position)
{
    return g_array_index(flat->functions, FunctionId, position);
}

/* NULL if it has no line with self cost. */
const LineCost *flat_hottest_line(const Flat *flat, FunctionId function);
