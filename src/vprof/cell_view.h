/* One cell of a table in the window: its text, and any indent, arrow, swatch or bar.
 * A click on the arrow activates "table.toggle" with the item. */
#pragma once

#include "tables/table.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_CELL_VIEW (vprof_cell_view_get_type())
G_DECLARE_FINAL_TYPE(VprofCellView, vprof_cell_view, VPROF, CELL_VIEW, GtkBox)

GtkWidget *vprof_cell_view_new(const Table *table, const Column *column);

void vprof_cell_view_show(VprofCellView *self, ItemId item);

ItemId vprof_cell_view_get_item(VprofCellView *self);

/* After its branch has opened or closed. */
void vprof_cell_view_refresh(VprofCellView *self);
