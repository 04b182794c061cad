/* One cell of a table in the window: its text, and any indent, arrow, swatch or bar.
 * A click on the arrow activates "table.toggle" with the item.
 *
 * A list keeps some 200 rows, most of them out of sight. So a cell has a fixed height and no
 * children, and lays out its text only when it is drawn. */
#pragma once

#include "present/tables/table.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_CELL_VIEW (vprof_cell_view_get_type())
G_DECLARE_FINAL_TYPE(VprofCellView, vprof_cell_view, VPROF, CELL_VIEW, GtkWidget)

/* It shows the row at which `list_item` is. */
GtkWidget *vprof_cell_view_new(const Table *table, const Column *column, GtkListItem *list_item,
                               int height);

/* After the row has changed, or has become another. */
void vprof_cell_view_refresh(VprofCellView *self);

ItemId vprof_cell_view_get_item(VprofCellView *self);
const char *vprof_cell_view_get_text(VprofCellView *self);

/* What a cell needs before its text: the indentation, the arrow and the colour. */
double cell_view_marks_width(const Table *table, const Column *column, ItemId item);
