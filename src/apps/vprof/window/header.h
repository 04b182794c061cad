/* The header bar: the run's name, its metric, its warnings, and the buttons for the window's
 * actions. Choosing a metric activates "win.metric" with its name. */
#pragma once

#include "apps/vprof/run/run_view.h"

#define VPROF_TYPE_HEADER (vprof_header_get_type())
G_DECLARE_FINAL_TYPE(VprofHeader, vprof_header, VPROF, HEADER, AdwBin)

/* `run_view` is NULL while none is shown. */
void vprof_header_show(VprofHeader *self, VprofRunView *run_view, const char *subtitle);
