/* The blocks that the program has bracketed by name. */
#pragma once

#include "present/tables/table.h"

Table *blocks_table_new(const Query *query);
