/* Each routine's cost in the baseline and in this run. Its items are FunctionIds, and higher
 * numbers for routines that only the baseline has. */
#pragma once

#include "tables/table.h"

Table *changes_table_new(const Analysis *analysis);
