/* The main window: opening runs, and exporting them. */
#pragma once

#include "vprof/run_view.h"

#define VPROF_TYPE_WINDOW (vprof_window_get_type())
G_DECLARE_FINAL_TYPE(VprofWindow, vprof_window, VPROF, WINDOW, AdwApplicationWindow)

VprofWindow *vprof_window_new(GtkApplication *application);

/* What the next run to be opened starts with. `view` may be NULL. */
void vprof_window_set_first_view(VprofWindow *self, const View *view, const ViewOptions *options);

/* Returns at once; the run that is open stays until the new one has loaded. `filter` may be NULL.
 */
void vprof_window_open(VprofWindow *self, const char *const *paths, const Filter *filter);

/* NULL while no run is open. */
VprofRunView *vprof_window_get_run_view(VprofWindow *self);
