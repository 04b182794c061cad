/* An open run: the sidebar, and a page for each view, made when it is first shown.
 * The routine that is selected in one page is selected in the next. */
#pragma once

#include "report/views.h"
#include "vprof/run.h"

#include <adwaita.h>

#define VPROF_TYPE_RUN_VIEW (vprof_run_view_get_type())
G_DECLARE_FINAL_TYPE(VprofRunView, vprof_run_view, VPROF, RUN_VIEW, GtkBox)

/* Takes over the run. */
VprofRunView *vprof_run_view_new(Run *run, const ViewOptions *options);
const Run *vprof_run_view_get_run(VprofRunView *self);

/* Also moves the keyboard's focus there. */
void vprof_run_view_show(VprofRunView *self, const View *view);
const View *vprof_run_view_get_view(VprofRunView *self);

/* A VprofPage, unless the view is the overview or has no data. */
GtkWidget *vprof_run_view_get_page(VprofRunView *self);

void vprof_run_view_search(VprofRunView *self);

/* The documents borrow from the view. */
Document *vprof_run_view_make_view_document(VprofRunView *self);
Document *vprof_run_view_make_report(VprofRunView *self);

/* Needed after a borrowed chart has been drawn at another size. */
void vprof_run_view_redraw(VprofRunView *self);
