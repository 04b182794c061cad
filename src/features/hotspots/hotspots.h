/* The flat profile's tables, which other views show too. */
#pragma once

#include "present/tables/table.h"

/* Its items are FunctionIds. */
Table *routines_table_new(const Query *query);

/* Its items index the flat profile's lines. */
Table *lines_table_new(const Query *query);

/* The same two for the JSON, without what only their columns need. */
Table *routines_list_new(const Query *query);
Table *lines_list_new(const Query *query);
