#include "vprof/widgets.h"

#include "analysis/facts.h"

enum {
    /* In characters. The window must be high enough for a paragraph at its narrowest. */
    NARROWEST_PARAGRAPH = 60,
};

const Theme *widgets_current_theme(void)
{
    return adw_style_manager_get_dark(adw_style_manager_get_default()) ? &theme_dark : &theme_light;
}

GtkWidget *widgets_paragraph_new(const char *text)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                        "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, "width-chars",
                        NARROWEST_PARAGRAPH, NULL);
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

guint widgets_plain_signal_new(const char *name, GType owner)
{
    return g_signal_new(name, owner, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

char *widgets_path_of(GFile *file)
{
    char *path = g_file_get_path(file);
    return path != NULL ? path : g_file_get_uri(file);
}
