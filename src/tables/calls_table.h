/* The arrows of the call graph, for where it cannot be drawn. */
#pragma once

#include "tables/table.h"

Table *calls_table_new(const Analysis *analysis, double threshold);
