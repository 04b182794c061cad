/* The callers or the callees of a routine. */
#pragma once

#include "present/tables/table.h"
#include "query/neighbours.h"

Table *neighbours_table_new(const Query *query, FunctionId function, NeighbourKind kind);
