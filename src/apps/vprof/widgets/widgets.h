/* Pieces that several of the window's widgets share. */
#pragma once

#include "present/charts/chart.h"

#include <adwaita.h>

/* The charts' colours for the desktop's light or dark style. */
const Theme *widgets_current_theme(void);

GdkRGBA widgets_rgba(Colour colour, double alpha);

/* With that theme, and the desktop's font. */
void widgets_init_canvas(gpointer widget, Canvas *canvas, cairo_t *cr);
void widgets_redraw_with_style(gpointer widget);

/* For +, - and 0. FALSE for any other key. */
gboolean widgets_zoom_by_key(Chart *chart, guint key);

/* By canvas_wrapping_rules(), for the text that it has now. */
void widgets_set_wrapping_rules(GtkLabel *label);

/* Plain, wrapping text. */
GtkWidget *widgets_paragraph_new(const char *text);

/* With the advice under it, unless that is NULL. */
GtkWidget *widgets_advised_paragraph_new(const char *text, const char *advice);

/* A grid of the labels and values in an array of Facts. */
GtkWidget *widgets_facts_new(const GArray *facts);

void widgets_set_accessible_name(gpointer widget, const char *name);

static inline gboolean widgets_is_tab(GtkDirectionType direction)
{
    return direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_TAB_BACKWARD;
}

void widgets_set_class(gpointer widget, const char *css_class, gboolean has_it);
void widgets_empty_box(GtkBox *box);
void widgets_empty_list(GtkListBox *list);

/* A passing message at the foot of the widget's window. */
void widgets_toast(gpointer widget, const char *text);

/* Calls `callback` with the widget whenever its window has been laid out. */
void widgets_call_after_layout(gpointer widget, GCallback callback);

/* A signal without arguments. */
guint widgets_plain_signal_new(const char *name, GType owner);

/* A file that is not on this machine gets its address, which then fails to open, by name. */
char *widgets_path_of(GFile *file);
