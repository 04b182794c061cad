/* An open run: its pages and tabs, the search, one view, the selected routine and the timeline.
 * All show one Place, and "changed" is emitted whenever that, or the run, is another.
 *
 * What is inside it moves on through these actions:
 *   run.show (suu)        a view's name, a function and a process; the last two may be NO_ID
 *   run.choose-view (s)   without moving the keyboard's focus
 *   run.nth-page (u), run.step-tabs (i), run.step-search (i)
 *   run.show-evidence (u) of the finding with that index; run.show-line (u) shows its source
 *   run.show-source, run.only-within, run.leave-out   of the selected routine
 *   run.focus (u)         only within that function
 *   run.clear-filter (u)  FilterParts */
#pragma once

#include "apps/vprof/run/history.h"
#include "apps/vprof/run/run.h"

#include <adwaita.h>

#define VPROF_TYPE_RUN_VIEW (vprof_run_view_get_type())
G_DECLARE_FINAL_TYPE(VprofRunView, vprof_run_view, VPROF, RUN_VIEW, GtkBox)

/* These two take over the run. The second is for the same one, loaded anew. */
VprofRunView *vprof_run_view_new(Run *run, const View *view, const ViewOptions *options);
void vprof_run_view_update(VprofRunView *self, Run *run);

/* Its filter is an earlier one while the current one is still being applied. */
Run *vprof_run_view_get_run(VprofRunView *self);
const Place *vprof_run_view_get_place(VprofRunView *self);
const ViewOptions *vprof_run_view_get_options(VprofRunView *self);
const View *vprof_run_view_get_view(VprofRunView *self);

/* Also moves the keyboard's focus there. */
void vprof_run_view_show(VprofRunView *self, const View *view);
void vprof_run_view_set_filter(VprofRunView *self, const Filter *filter);

/* Through the history; `steps` is negative for going back. */
gboolean vprof_run_view_can_go(VprofRunView *self, int steps);
void vprof_run_view_go(VprofRunView *self, int steps);

/* A VprofPage, unless the view is the overview or has no data. NULL while it is being made. */
GtkWidget *vprof_run_view_get_page(VprofRunView *self);

void vprof_run_view_search(VprofRunView *self);
void vprof_run_view_focus_timeline(VprofRunView *self);
