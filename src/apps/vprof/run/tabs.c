#include "apps/vprof/run/tabs.h"

#include "apps/vprof/widgets/widgets.h"

struct _VprofTabs {
    GtkBox parent_instance; /* A button for each of all_views(), most of them hidden. */
};

G_DEFINE_TYPE(VprofTabs, vprof_tabs, GTK_TYPE_BOX)

static void vprof_tabs_class_init(VprofTabsClass *class)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_TAB_LIST);
}

static void vprof_tabs_init(VprofTabs *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "tabs");

    for (const View *const *view = all_views(); *view != NULL; view++) {
        GtkWidget *tab = g_object_new(GTK_TYPE_BUTTON, "label", _((*view)->title), "has-frame",
                                      FALSE, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB, NULL);
        gtk_actionable_set_action_target(GTK_ACTIONABLE(tab), "s", (*view)->name);
        gtk_actionable_set_action_name(GTK_ACTIONABLE(tab), "run.choose-view");
        gtk_box_append(GTK_BOX(self), tab);
    }
}

void vprof_tabs_show(VprofTabs *self, const Navigation *navigation, const View *current)
{
    g_autoptr(GPtrArray) offered = navigation_list_views(navigation, current->section);
    GtkWidget *tab = gtk_widget_get_first_child(GTK_WIDGET(self));

    for (const View *const *view = all_views(); *view != NULL; view++) {
        gtk_widget_set_visible(tab, g_ptr_array_find(offered, *view, NULL));
        widgets_set_class(tab, "current", *view == current);
        gtk_accessible_update_state(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_STATE_SELECTED,
                                    *view == current, -1);
        tab = gtk_widget_get_next_sibling(tab);
    }
}
