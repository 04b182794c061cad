/* The list of views, in their groups. "chosen" is emitted when the user picks one. */
#pragma once

#include "features/registry.h"

#include <adwaita.h>

#define VPROF_TYPE_SIDEBAR (vprof_sidebar_get_type())
G_DECLARE_FINAL_TYPE(VprofSidebar, vprof_sidebar, VPROF, SIDEBAR, AdwBin)

const View *vprof_sidebar_get_view(VprofSidebar *self);
void vprof_sidebar_set_view(VprofSidebar *self, const View *view);
void vprof_sidebar_focus(VprofSidebar *self);

/* Dims the views that have no data. */
void vprof_sidebar_show_data(VprofSidebar *self, const Query *query);

/* Sets the rows closer together if that is what it takes to show them all. */
void vprof_sidebar_fit(VprofSidebar *self, int height);
