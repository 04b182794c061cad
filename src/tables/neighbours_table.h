/* The callers or the callees of a routine. */
#pragma once

#include "analysis/neighbours.h"
#include "tables/table.h"

Table *neighbours_table_new(const Analysis *analysis, FunctionId function, NeighbourKind kind);
