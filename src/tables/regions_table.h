/* The parallel regions, each followed by its threads. */
#pragma once

#include "analysis/regions.h"
#include "tables/table.h"

/* Its items are those of region_item(). */
Table *regions_table_new(const Analysis *analysis);
