#include "apps/vprof/run/sidebar.h"

#include "apps/vprof/widgets/widgets.h"

struct _VprofSidebar {
    AdwBin parent_instance;
    GtkListBox *list; /* A row for each Section. */
    gboolean is_updating;
};

G_DEFINE_TYPE(VprofSidebar, vprof_sidebar, ADW_TYPE_BIN)

static guint chosen_signal;

static void on_row_selected(VprofSidebar *self, GtkListBoxRow *row)
{
    if (row != NULL && !self->is_updating && gtk_widget_get_mapped(GTK_WIDGET(self)))
        g_signal_emit(self, chosen_signal, 0);
}

/* The arrow keys go through the pages. Tab would open each on its way out. */
static gboolean focus(GtkWidget *widget, GtkDirectionType direction)
{
    if (!widgets_is_tab(direction))
        return GTK_WIDGET_CLASS(vprof_sidebar_parent_class)->focus(widget, direction);
    if (gtk_widget_get_focus_child(widget) != NULL)
        return FALSE;

    vprof_sidebar_focus(VPROF_SIDEBAR(widget));
    return TRUE;
}

static void vprof_sidebar_class_init(VprofSidebarClass *class)
{
    GTK_WIDGET_CLASS(class)->focus = focus;
    chosen_signal = widgets_plain_signal_new("chosen", VPROF_TYPE_SIDEBAR);
}

static void vprof_sidebar_init(VprofSidebar *self)
{
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_BROWSE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "navigation-sidebar");
    widgets_set_accessible_name(self->list, _("Pages"));

    for (Section section = 0; section < SECTION_COUNT; section++)
        gtk_list_box_append(self->list, g_object_new(GTK_TYPE_LABEL, "label",
                                                     section_title(section), "xalign", 0.0, NULL));
    g_signal_connect_object(self->list, "row-selected", G_CALLBACK(on_row_selected), self,
                            G_CONNECT_SWAPPED);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->list));
}

void vprof_sidebar_show(VprofSidebar *self, const Navigation *navigation, Section current)
{
    for (Section section = 0; section < SECTION_COUNT; section++)
        gtk_widget_set_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, section)),
                               navigation_view_of(navigation, section) != NULL);

    self->is_updating = TRUE;
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, current));
    self->is_updating = FALSE;
}

Section vprof_sidebar_get_section(VprofSidebar *self)
{
    return gtk_list_box_row_get_index(gtk_list_box_get_selected_row(self->list));
}

void vprof_sidebar_focus(VprofSidebar *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_selected_row(self->list)));
}
