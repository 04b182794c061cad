/* The parallel regions, each followed by its threads. */
#pragma once

#include "features/openmp/regions.h"
#include "present/tables/table.h"

/* Its items are those of region_item(). */
Table *regions_table_new(const Query *query);
