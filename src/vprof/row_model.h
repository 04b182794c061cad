/* A table's rows as a GListModel. It holds only their number: a row is known by its position. */
#pragma once

#include <gio/gio.h>

#define VPROF_TYPE_ROW_MODEL (vprof_row_model_get_type())
G_DECLARE_FINAL_TYPE(VprofRowModel, vprof_row_model, VPROF, ROW_MODEL, GObject)

VprofRowModel *vprof_row_model_new(void);

void vprof_row_model_splice(VprofRowModel *self, guint position, guint removed, guint added);

/* Adds or removes rows at the end. */
void vprof_row_model_resize(VprofRowModel *self, guint count);
