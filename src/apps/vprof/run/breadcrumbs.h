/* The way from the whole run down to the routine that the filter keeps within. Each step activates
 * "run.focus" or "run.clear-filter". */
#pragma once

#include "apps/vprof/run/run.h"

#include <gtk/gtk.h>

/* Hides the box if the run's filter names no routine. */
void breadcrumbs_show(GtkBox *box, const Run *run);
