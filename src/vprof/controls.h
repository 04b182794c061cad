/* The controls that particular views have above their chart or table. */
#pragma once

#include "vprof/page.h"

/* Does nothing for a view that has none. */
void controls_add(VprofPage *page, const View *view, const ViewOptions *options);

/* For views whose controls are in a file of their own. The first takes over `choices`. */
GtkDropDown *controls_add_choice(VprofPage *page, const char *label, GtkStringList *choices,
                                 guint chosen,
                                 void (*on_chosen)(VprofPage *, GParamSpec *, GtkDropDown *));
GtkWidget *controls_add_switch(VprofPage *page, const char *label, gboolean is_on,
                               void (*on_toggled)(VprofPage *, GtkCheckButton *));
