/* The window's one search. "changed" is emitted when its text is another, and "stopped" when the
 * user leaves it by Escape. Enter and its arrows activate "run.step-search". */
#pragma once

#include <gtk/gtk.h>

#define VPROF_TYPE_SEARCH_BOX (vprof_search_box_get_type())
G_DECLARE_FINAL_TYPE(VprofSearchBox, vprof_search_box, VPROF, SEARCH_BOX, GtkBox)

const char *vprof_search_box_get_text(VprofSearchBox *self);
void vprof_search_box_clear(VprofSearchBox *self);
void vprof_search_box_focus(VprofSearchBox *self);

/* `position` counts from 1, and is 0 while no match is selected. */
void vprof_search_box_show_matches(VprofSearchBox *self, guint position, guint count);
