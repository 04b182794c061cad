#include "apps/vprof/run/sidebar.h"

#include "apps/vprof/widgets/widgets.h"

#include <glib/gi18n.h>

enum {
    WIDTH = 160,

    /* As the style sheet has it, with a share of the headings. */
    ROOMY_ROW_HEIGHT = 33,
};

struct _VprofSidebar {
    AdwBin parent_instance;
    GtkListBox *list; /* A row for each of `views`, in order. */
    guint row_count;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(VprofSidebar, vprof_sidebar, ADW_TYPE_BIN)

static guint chosen_signal;

static const View *view_of_row(GtkListBoxRow *row)
{
    return all_views()[gtk_list_box_row_get_index(row)];
}

static void on_row_selected(VprofSidebar *self, GtkListBoxRow *row)
{
    if (row != NULL && !self->is_updating && gtk_widget_get_mapped(GTK_WIDGET(self)))
        g_signal_emit(self, chosen_signal, 0);
}

static void vprof_sidebar_class_init(VprofSidebarClass *class)
{
    chosen_signal = widgets_plain_signal_new("chosen", VPROF_TYPE_SIDEBAR);
}

static void vprof_sidebar_init(VprofSidebar *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "navigation-sidebar");
    widgets_set_accessible_name(self->list, _("Views"));

    for (; all_views()[self->row_count] != NULL; self->row_count++)
        gtk_list_box_append(self->list, g_object_new(GTK_TYPE_LABEL, "label",
                                                     _(all_views()[self->row_count]->title),
                                                     "xalign", 0.0, NULL));
    g_signal_connect_object(self->list, "row-selected", G_CALLBACK(on_row_selected), self,
                            G_CONNECT_SWAPPED);

    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "width-request", WIDTH, "child", self->list, NULL));
}

const View *vprof_sidebar_get_view(VprofSidebar *self)
{
    return view_of_row(gtk_list_box_get_selected_row(self->list));
}

void vprof_sidebar_set_view(VprofSidebar *self, const View *view)
{
    int index = 0;
    while (all_views()[index] != view)
        index++;

    self->is_updating = TRUE;
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, index));
    self->is_updating = FALSE;
}

void vprof_sidebar_focus(VprofSidebar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_selected_row(self->list)));
}

void vprof_sidebar_show_data(VprofSidebar *self, const Query *query)
{
    for (int i = 0; all_views()[i] != NULL; i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, i);
        widgets_set_class(gtk_list_box_row_get_child(row), "dim-label",
                          !all_views()[i]->has_data(query));
    }
}

void vprof_sidebar_fit(VprofSidebar *self, int height)
{
    widgets_set_class(self->list, "compact", height < (int)self->row_count * ROOMY_ROW_HEIGHT);
}
