/* The instructions of one routine as the compiler emitted it, with the hits on each. The window's
 * source pane shows this table too. */
#pragma once

#include "features/loops/loops.h"
#include "present/tables/table.h"

/* The instruction that stands best for a line, or without a file for the whole function: the
 * hottest one in it, or else one of its calls. NO_ID if there is none. */
FrameId disassembly_find_frame(const Query *query, const Site *site);

/* Of the routine that holds the frame. Its items are positions. */
Table *disassembly_table_new(const Query *query, FrameId frame, GError **error);

/* NO_ID if the frame is in another routine. */
ItemId disassembly_table_find(const Table *table, FrameId frame);

/* The line of `file` that an instruction comes from, or that it was inlined into; or 0. */
guint disassembly_table_line_in(const Table *table, ItemId item, const char *file);

/* Leaves only so many rows, around an item. */
void disassembly_table_narrow(Table *table, ItemId item, guint row_count);
