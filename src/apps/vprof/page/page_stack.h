/* A page for each view of a run. Each is composed in the background when it is first wanted, and
 * until then the one before it stays. "shown" is emitted when the wanted page is there, and
 * "picked" when its selection changes. */
#pragma once

#include "apps/vprof/run/run.h"
#include "features/registry.h"

#include <adwaita.h>

#define VPROF_TYPE_PAGE_STACK (vprof_page_stack_get_type())
G_DECLARE_FINAL_TYPE(VprofPageStack, vprof_page_stack, VPROF, PAGE_STACK, AdwBin)

/* The pages of any other run are dropped, but their settings are passed on. */
void vprof_page_stack_show(VprofPageStack *self, Run *run, const View *view,
                           const ViewOptions *options);

/* Forgets the page that is still being composed. */
void vprof_page_stack_cancel(VprofPageStack *self);

/* A VprofPage, unless the view is the overview or has no data. NULL until it is there. */
GtkWidget *vprof_page_stack_get_page(VprofPageStack *self);
