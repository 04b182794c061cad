/* What stays under every view: the filter, the selected routine, and the timeline.
 * "edited" is emitted when the user has changed the filter in the timeline, and "toggled" when they
 * have shown or hidden something. */
#pragma once

#include "apps/vprof/run/history.h"
#include "apps/vprof/run/run.h"

#include <gtk/gtk.h>

#define VPROF_TYPE_BOTTOM_BAR (vprof_bottom_bar_get_type())
G_DECLARE_FINAL_TYPE(VprofBottomBar, vprof_bottom_bar, VPROF, BOTTOM_BAR, GtkBox)

void vprof_bottom_bar_show_run(VprofBottomBar *self, Run *run);
void vprof_bottom_bar_show_place(VprofBottomBar *self, const Place *place);

/* While the page on screen is not yet that of the place. A short wait does not show. */
void vprof_bottom_bar_show_busy(VprofBottomBar *self, gboolean is_busy);

/* As edited. */
const Filter *vprof_bottom_bar_get_filter(VprofBottomBar *self);

/* The size is that of the bar and the page together. */
void vprof_bottom_bar_fit(VprofBottomBar *self, int width, int height);

/* Offers the switch for the routine's panel, or not. Returns whether the panel is to be shown. */
gboolean vprof_bottom_bar_offer_panel(VprofBottomBar *self, gboolean offers);

void vprof_bottom_bar_focus_timeline(VprofBottomBar *self);
