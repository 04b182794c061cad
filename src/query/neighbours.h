/* The routines that call a routine, and those that it calls. */
#pragma once

#include "query/spread.h"

typedef enum {
    NEIGHBOURS_CALLERS,
    NEIGHBOURS_CALLEES,
} NeighbourKind;

typedef struct {
    FunctionId function;
    Cost cost; /* Of the calls between the two; under recursion, a sample counts once. */
} Neighbour;

/* Neighbours, costliest first. */
GArray *neighbours_of(const Query *query, FunctionId function, NeighbourKind kind);

/* Of their costs, in their order. NULL with fewer than two ranks. */
Spread *neighbours_spread(const Query *query, FunctionId function, NeighbourKind kind,
                          const GArray *neighbours);
