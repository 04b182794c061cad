#include "apps/vprof/run/chips.h"

#include "apps/vprof/widgets/widgets.h"
#include "query/filter_edits.h"

#include <glib/gi18n.h>

enum {
    LONGEST_TEXT = 400,
    WIDEST_CHIP = 32, /* In characters. */
};

static void add_chip(GtkBox *box, const Filter *filter, FilterParts part)
{
    g_autoptr(Filter) alone = filter_copy(filter);
    filter_clear(alone, FILTER_ALL_PARTS & ~part);
    g_autofree char *whole = filter_describe(alone);
    if (whole == NULL)
        return;

    g_autofree char *text = text_shorten(whole, LONGEST_TEXT);
    g_autofree char *tooltip = g_strdup_printf(_("Lift this filter: %s"), text);
    GtkBox *content = g_object_new(GTK_TYPE_BOX, "spacing", 4, NULL);
    gtk_box_append(content,
                   g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                "max-width-chars", WIDEST_CHIP, NULL));
    gtk_box_append(content, gtk_image_new_from_icon_name("window-close-symbolic"));

    GtkWidget *chip =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "tooltip-text", tooltip, "action-target",
                     g_variant_new_uint32(part), "action-name", "run.clear-filter", NULL);
    gtk_widget_add_css_class(chip, "chip");
    widgets_set_accessible_name(chip, tooltip);
    gtk_box_append(box, chip);
}

void chips_show(GtkBox *box, const Filter *filter, gboolean has_timeline)
{
    widgets_empty_box(box);
    add_chip(box, filter, FILTER_PART_TIME);
    add_chip(box, filter, FILTER_PART_PROCESSES);
    add_chip(box, filter, FILTER_PART_ROUTINE);
    add_chip(box, filter, FILTER_PART_PATTERNS);
    if (!has_timeline || gtk_widget_get_first_child(GTK_WIDGET(box)) != NULL)
        return;

    GtkWidget *hint =
        g_object_new(GTK_TYPE_LABEL, "label", _("Drag a range or click a row’s name to filter"),
                     "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_add_css_class(hint, "dim-label");
    gtk_box_append(box, hint);
}

void chips_show_hint(GtkBox *box, gboolean shows)
{
    GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(box));
    if (GTK_IS_LABEL(first))
        gtk_widget_set_visible(first, shows);
}
