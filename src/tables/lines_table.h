/* Cost by source line. Its items index the flat profile's lines. */
#pragma once

#include "tables/table.h"

Table *lines_table_new(const Analysis *analysis);
