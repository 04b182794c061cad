/* The instructions of one routine as the compiler emitted it, with the hits on each. */
#pragma once

#include "tables/table.h"

/* The instruction that stands best for a line, or without a file for the whole function: the
 * hottest one in it, or else one of its calls. NO_ID if there is none. */
LocationId disassembly_find_location(const Analysis *analysis, const Site *site);

/* Of the routine that holds the location. Its items are positions. */
Table *disassembly_table_new(const Analysis *analysis, LocationId location, GError **error);

/* NO_ID if the location is in another routine. */
ItemId disassembly_table_find(const Table *table, LocationId location);

/* The line of `file` that an instruction comes from, or that it was inlined into; or 0. */
guint disassembly_table_line_in(const Table *table, ItemId item, const char *file);

/* Leaves only so many rows, around an item. */
void disassembly_table_narrow(Table *table, ItemId item, guint row_count);
