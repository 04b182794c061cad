/* The keys for the "run." actions. */
#pragma once

#include <gtk/gtk.h>

/* The window handles them, so that they also work from its header. */
GtkEventController *run_keys_new(void);
