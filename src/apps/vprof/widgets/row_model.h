/* A table's rows as a GListModel. It holds only their number: a row is known by its position. */
#pragma once

#include <gio/gio.h>

#define VPROF_TYPE_ROW_MODEL (vprof_row_model_get_type())
G_DECLARE_FINAL_TYPE(VprofRowModel, vprof_row_model, VPROF, ROW_MODEL, GObject)

VprofRowModel *vprof_row_model_new(void);

/* Adds or removes rows at the end. Growing to `count` may take several calls, a frame apart. */
void vprof_row_model_approach(VprofRowModel *self, guint count);
