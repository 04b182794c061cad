/* Each routine's cost in the baseline and in this run. Its items are FunctionIds, and higher
 * numbers for routines that only the baseline has. */
#pragma once

#include "present/tables/table.h"

Table *changes_table_new(const Query *query);

/* For the JSON, with the whole run first. NULL if there is no comparison. */
Table *changes_list_new(const Query *query);
