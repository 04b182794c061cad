/* The two tables of the ranks: by routine, whose items are the heat map's rows, and by rank. */
#pragma once

#include "present/tables/table.h"

Table *rank_routines_table_new(const Query *query);
Table *ranks_table_new(const Query *query);
