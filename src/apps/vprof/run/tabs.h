/* A tab for each view of the current page. Choosing one activates "run.choose-view". */
#pragma once

#include "apps/vprof/run/navigation.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_TABS (vprof_tabs_get_type())
G_DECLARE_FINAL_TYPE(VprofTabs, vprof_tabs, VPROF, TABS, GtkBox)

void vprof_tabs_show(VprofTabs *self, const Navigation *navigation, const View *current);
