/* The flat profile: cost by function, by source line and by module. */
#pragma once

#include "analysis/call_tree.h"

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

Flat *flat_new(const Code *code, const Costs *costs, CallTree *top_down);
void flat_free(Flat *flat);

/* NULL if it has no line with self cost. */
const LineCost *flat_hottest_line(const Flat *flat, FunctionId function);
