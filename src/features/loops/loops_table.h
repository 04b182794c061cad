/* The loops that have any cost. Its items are indexes into query_loops(). */
#pragma once

#include "present/tables/table.h"

Table *loops_table_new(const Query *query);
