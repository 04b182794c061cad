/* Shows each part of a filter as a button that lifts it, through "run.clear-filter". */
#pragma once

#include "query/filter.h"

#include <gtk/gtk.h>

/* Replaces the box's children. Without a filter it says how to make one in the timeline. */
void chips_show(GtkBox *box, const Filter *filter, gboolean has_timeline);

/* The hint gives way to anything else that needs the room. */
void chips_show_hint(GtkBox *box, gboolean shows);
