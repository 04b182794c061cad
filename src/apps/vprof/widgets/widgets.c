#include "apps/vprof/widgets/widgets.h"

#include "present/facts.h"

#define KEY_ZOOM 2.0

enum {
    LONGEST_TOAST = 200,

    /* In characters. The window must be high enough for a paragraph at its narrowest. */
    NARROWEST_PARAGRAPH = 60,
};

const Theme *widgets_current_theme(void)
{
    return adw_style_manager_get_dark(adw_style_manager_get_default()) ? &theme_dark : &theme_light;
}

GdkRGBA widgets_rgba(Colour colour, double alpha)
{
    return (GdkRGBA){(float)colour.red, (float)colour.green, (float)colour.blue, (float)alpha};
}

void widgets_init_canvas(gpointer widget, Canvas *canvas, cairo_t *cr)
{
    g_autofree char *font = NULL;
    g_object_get(gtk_widget_get_settings(widget), "gtk-font-name", &font, NULL);
    canvas_init(canvas, cr, widgets_current_theme());
    canvas_use_font(canvas, font);
}

void widgets_redraw_with_style(gpointer widget)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), widget, G_CONNECT_SWAPPED);
}

gboolean widgets_zoom_by_key(Chart *chart, guint key)
{
    switch (key) {
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
        chart_zoom(chart, KEY_ZOOM);
        return TRUE;
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
        chart_zoom(chart, 1 / KEY_ZOOM);
        return TRUE;
    case GDK_KEY_0:
    case GDK_KEY_Home:
        chart_reset_zoom(chart);
        return TRUE;
    default:
        return FALSE;
    }
}

void widgets_set_wrapping_rules(GtkLabel *label)
{
    g_autoptr(PangoAttrList) rules = canvas_wrapping_rules(gtk_label_get_text(label));
    gtk_label_set_attributes(label, rules);
}

GtkWidget *widgets_paragraph_new(const char *text)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0,
                                    "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand",
                                    TRUE, "width-chars", NARROWEST_PARAGRAPH, NULL);
    widgets_set_wrapping_rules(GTK_LABEL(label));
    return label;
}

GtkWidget *widgets_advised_paragraph_new(const char *text, const char *advice)
{
    if (advice == NULL)
        return widgets_paragraph_new(text);

    GtkBox *advice_row = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(advice_row), "accent");
    gtk_box_append(advice_row, g_object_new(GTK_TYPE_LABEL, "label", "→", "yalign", 0.0, NULL));
    gtk_box_append(advice_row, widgets_paragraph_new(advice));

    GtkBox *both = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 3));
    gtk_box_append(both, widgets_paragraph_new(text));
    gtk_box_append(both, GTK_WIDGET(advice_row));
    return GTK_WIDGET(both);
}

GtkWidget *widgets_facts_new(const GArray *facts)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 5, NULL);
    guint row_count = (facts->len + 1) / 2;

    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = &g_array_index(facts, Fact, i);
        GtkWidget *label =
            g_object_new(GTK_TYPE_LABEL, "label", fact->label, "xalign", 0.0, "yalign", 0.0, NULL);
        GtkWidget *value =
            g_object_new(GTK_TYPE_LABEL, "label", fact->value, "xalign", 0.0, "hexpand", TRUE,
                         "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "tooltip-text", fact->value, NULL);
        int column = 2 * (int)(i / row_count);
        int row = (int)(i % row_count);

        gtk_widget_add_css_class(label, "dim-label");
        gtk_grid_attach(grid, label, column, row, 1, 1);
        gtk_grid_attach(grid, value, column + 1, row, 1, 1);
    }
    return GTK_WIDGET(grid);
}

void widgets_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void widgets_set_class(gpointer widget, const char *css_class, gboolean has_it)
{
    if (has_it)
        gtk_widget_add_css_class(widget, css_class);
    else
        gtk_widget_remove_css_class(widget, css_class);
}

void widgets_empty_box(GtkBox *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box))) != NULL;)
        gtk_box_remove(box, child);
}

void widgets_empty_list(GtkListBox *list)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0)) != NULL;)
        gtk_list_box_remove(list, GTK_WIDGET(row));
}

void widgets_toast(gpointer widget, const char *text)
{
    AdwApplicationWindow *window = ADW_APPLICATION_WINDOW(gtk_widget_get_root(widget));
    g_autofree char *printable = text_make_printable(text);
    g_autofree char *shortened = text_shorten(printable, LONGEST_TOAST);
    g_autofree char *markup = g_markup_escape_text(shortened, -1);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(adw_application_window_get_content(window)),
                                adw_toast_new(markup));
}

static void watch_surface(GtkWidget *widget, gpointer callback)
{
    g_signal_connect_object(gtk_native_get_surface(gtk_widget_get_native(widget)), "layout",
                            G_CALLBACK(callback), widget, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void leave_surface(GtkWidget *widget, gpointer callback)
{
    g_signal_handlers_disconnect_by_func(gtk_native_get_surface(gtk_widget_get_native(widget)),
                                         callback, widget);
}

void widgets_call_after_layout(gpointer widget, GCallback callback)
{
    g_signal_connect(widget, "realize", G_CALLBACK(watch_surface), (gpointer)callback);
    g_signal_connect(widget, "unrealize", G_CALLBACK(leave_surface), (gpointer)callback);
}

guint widgets_plain_signal_new(const char *name, GType owner)
{
    return g_signal_new(name, owner, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

char *widgets_path_of(GFile *file)
{
    char *path = g_file_get_path(file);
    return path != NULL ? path : g_file_get_uri(file);
}
