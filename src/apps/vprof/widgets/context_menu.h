/* The menu of a chart or a table, for the right button and the Menu key. */
#pragma once

#include <gtk/gtk.h>

/* Selects what is at the point, before the menu opens. */
typedef void (*ContextMenuPick)(GtkWidget *widget, double x, double y);

/* The menu offers the selected routine's actions, and `copy_action` under `copy_label`. */
void context_menu_add(GtkWidget *widget, ContextMenuPick pick, const char *copy_label,
                      const char *copy_action);
