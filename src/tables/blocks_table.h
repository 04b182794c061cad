/* The blocks that the program has bracketed by name. */
#pragma once

#include "tables/table.h"

Table *blocks_table_new(const Analysis *analysis);
