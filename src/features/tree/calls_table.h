/* The arrows of the call graph, for where it cannot be drawn. */
#pragma once

#include "present/tables/table.h"

Table *calls_table_new(const Query *query, double threshold);
