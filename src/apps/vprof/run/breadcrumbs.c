#include "apps/vprof/run/breadcrumbs.h"

#include "apps/vprof/widgets/widgets.h"
#include "model/abbreviation.h"
#include "query/filter_edits.h"

#include <glib/gi18n.h>

enum {
    MOST_STEPS = 4,
    LONGEST_SHOWN_NAME = 26,
    LONGEST_TOOLTIP = 400,
};

static void add_separator(GtkBox *box, const char *text)
{
    GtkWidget *label = gtk_label_new(text);
    gtk_widget_add_css_class(label, "dim-label");
    gtk_box_append(box, label);
}

static GtkWidget *make_label(const char *name)
{
    g_autofree char *shown = abbreviate_to(name, LONGEST_SHOWN_NAME);
    g_autofree char *whole = text_shorten(name, LONGEST_TOOLTIP);
    return g_object_new(GTK_TYPE_LABEL, "label", shown, "tooltip-text", whole, "ellipsize",
                        PANGO_ELLIPSIZE_MIDDLE, NULL);
}

static void add_button(GtkBox *box, const char *name, const char *action, guint32 target)
{
    gtk_box_append(box, g_object_new(GTK_TYPE_BUTTON, "child", make_label(name), "has-frame", FALSE,
                                     "action-target", g_variant_new_uint32(target), "action-name",
                                     action, NULL));
}

void breadcrumbs_show(GtkBox *box, const Run *run)
{
    const GArray *path = run->focus_path;
    widgets_empty_box(box);
    gtk_widget_set_visible(GTK_WIDGET(box), path->len > 0);
    if (path->len == 0)
        return;

    add_button(box, _("Whole run"), "run.clear-filter", FILTER_PART_ROUTINE);
    if (path->len > MOST_STEPS)
        add_separator(box, "›  …  ");

    for (guint i = path->len - MIN(path->len, MOST_STEPS); i < path->len; i++) {
        FunctionId function = g_array_index(path, FunctionId, i);
        const char *name = code_function(run->query->code, function)->name;

        add_separator(box, "›");
        if (i + 1 < path->len) {
            add_button(box, name, "run.focus", function);
        } else {
            GtkWidget *label = make_label(name);
            gtk_widget_add_css_class(label, "heading");
            gtk_box_append(box, label);
        }
    }
}
