/* Pieces that several of the window's widgets share. */
#pragma once

#include "charts/theme.h"

#include <adwaita.h>

/* The charts' colours for the desktop's light or dark style. */
const Theme *widgets_current_theme(void);

/* Plain, wrapping text. */
GtkWidget *widgets_paragraph_new(const char *text);

/* A grid of the labels and values in an array of Facts. */
GtkWidget *widgets_facts_new(const GArray *facts);

void widgets_set_accessible_name(gpointer widget, const char *name);

/* A signal without arguments. */
guint widgets_plain_signal_new(const char *name, GType owner);

/* A file that is not on this machine gets its address, which then fails to open, by name. */
char *widgets_path_of(GFile *file);
