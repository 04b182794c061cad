/* The processes, each under its parent. Its items are their indexes in the profile. */
#pragma once

#include "tables/table.h"

Table *processes_table_new(const Analysis *analysis);
