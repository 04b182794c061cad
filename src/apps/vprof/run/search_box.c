#include "apps/vprof/run/search_box.h"

#include "apps/vprof/widgets/widgets.h"

#include <glib/gi18n.h>

struct _VprofSearchBox {
    GtkBox parent_instance;
    GtkEditable *entry;
    GtkLabel *matches;
    GtkWidget *stepping;
};

G_DEFINE_TYPE(VprofSearchBox, vprof_search_box, GTK_TYPE_BOX)

static guint changed_signal;
static guint stopped_signal;

static void on_changed(VprofSearchBox *self)
{
    gtk_widget_set_visible(self->stepping, *vprof_search_box_get_text(self) != '\0');
    g_signal_emit(self, changed_signal, 0);
}

/* The entry reports a change only after a pause, which a quick Enter comes before. */
static void on_accepted(VprofSearchBox *self)
{
    on_changed(self);
    gtk_widget_activate_action(GTK_WIDGET(self), "run.step-search", "i", 1);
}

static void on_stopped(VprofSearchBox *self)
{
    vprof_search_box_clear(self);
    g_signal_emit(self, stopped_signal, 0);
}

static void vprof_search_box_class_init(VprofSearchBoxClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    changed_signal = widgets_plain_signal_new("changed", VPROF_TYPE_SEARCH_BOX);
    stopped_signal = widgets_plain_signal_new("stopped", VPROF_TYPE_SEARCH_BOX);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/search_box.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofSearchBox, entry);
    gtk_widget_class_bind_template_child(widget_class, VprofSearchBox, matches);
    gtk_widget_class_bind_template_child(widget_class, VprofSearchBox, stepping);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_accepted);
    gtk_widget_class_bind_template_callback(widget_class, on_stopped);
}

static void vprof_search_box_init(VprofSearchBox *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

const char *vprof_search_box_get_text(VprofSearchBox *self)
{
    return gtk_editable_get_text(self->entry);
}

void vprof_search_box_clear(VprofSearchBox *self)
{
    gtk_editable_set_text(self->entry, "");
}

void vprof_search_box_focus(VprofSearchBox *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
    gtk_editable_select_region(self->entry, 0, -1);
}

void vprof_search_box_show_matches(VprofSearchBox *self, guint position, guint count)
{
    /* Translators: which match is selected, as "2 of 5". */
    g_autofree char *text = position > 0
                                ? g_strdup_printf(_("%u of %u"), position, count)
                                : g_strdup_printf(ngettext("%u match", "%u matches", count), count);
    if (strcmp(text, gtk_label_get_text(self->matches)) != 0)
        gtk_label_set_text(self->matches, text);
}
