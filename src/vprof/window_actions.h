/* The window's "win." actions, which its buttons, menus and shortcuts all go through. */
#pragma once

#include "vprof/window.h"

void window_actions_install(GtkWidgetClass *class);

/* `run_view` is NULL while none is shown. */
void window_actions_enable(VprofWindow *window, VprofRunView *run_view, gboolean is_loading,
                           gboolean is_recording);
