/* The list of pages. "chosen" is emitted when the user picks one. */
#pragma once

#include "apps/vprof/run/navigation.h"

#include <adwaita.h>

#define VPROF_TYPE_SIDEBAR (vprof_sidebar_get_type())
G_DECLARE_FINAL_TYPE(VprofSidebar, vprof_sidebar, VPROF, SIDEBAR, AdwBin)

void vprof_sidebar_show(VprofSidebar *self, const Navigation *navigation, Section current);
Section vprof_sidebar_get_section(VprofSidebar *self);
void vprof_sidebar_focus(VprofSidebar *self);
