/* The main window: from the welcome page to a run, by opening or by recording one. */
#pragma once

#include "apps/vprof/record/record_plan.h"
#include "apps/vprof/run/run_loader.h"
#include "apps/vprof/run/run_view.h"

#define VPROF_TYPE_WINDOW (vprof_window_get_type())
G_DECLARE_FINAL_TYPE(VprofWindow, vprof_window, VPROF, WINDOW, AdwApplicationWindow)

VprofWindow *vprof_window_new(GtkApplication *application);

/* What the next run to be opened starts with. `view` may be NULL. */
void vprof_window_set_first_view(VprofWindow *self, const View *view, const ViewOptions *options);

/* These return at once; the run that is open stays until the new one has loaded. `filter` may be
 * NULL. All but the first look for sources where the run before did. */
void vprof_window_load(VprofWindow *self, const RunInputs *inputs, const Filter *filter);
void vprof_window_open(VprofWindow *self, const char *const *paths, const Filter *filter);
void vprof_window_open_study(VprofWindow *self, const char *const *paths, StudyKind study);
void vprof_window_compare_with(VprofWindow *self, const char *const *baseline_paths);

void vprof_window_cancel_loading(VprofWindow *self);

/* Takes over a run that has been loaded from these inputs. */
void vprof_window_show_run(VprofWindow *self, const RunInputs *inputs, Run *run);

/* Starts the program, and follows its run as it is written. */
gboolean vprof_window_record(VprofWindow *self, const RecordPlan *plan, GError **error);

/* NULL while no run is open. */
VprofRunView *vprof_window_get_run_view(VprofWindow *self);

/* The part of the class that is in window_actions.c. `run_view` is NULL while none is shown. */
void window_actions_install(GtkWidgetClass *class);
void window_actions_enable(VprofWindow *window, VprofRunView *run_view, gboolean is_loading,
                           gboolean is_recording);
