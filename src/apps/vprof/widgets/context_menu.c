#include "apps/vprof/widgets/context_menu.h"

#include <glib/gi18n.h>

#define MENU_KEY "vprof-context-menu"

typedef struct {
    ContextMenuPick pick;
    GMenu *model;
    GtkWidget *popover; /* Made when it is first wanted. */
} ContextMenu;

static void free_menu(gpointer menu)
{
    g_object_unref(((ContextMenu *)menu)->model);
    g_free(menu);
}

static void drop_popover(GtkWidget *widget, ContextMenu *menu)
{
    g_clear_pointer(&menu->popover, gtk_widget_unparent);
}

static void open_at(GtkWidget *widget, double x, double y)
{
    ContextMenu *menu = g_object_get_data(G_OBJECT(widget), MENU_KEY);
    if (menu->popover == NULL) {
        menu->popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu->model));
        g_object_set(menu->popover, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
        gtk_widget_set_parent(menu->popover, widget);
    }
    gtk_popover_set_pointing_to(GTK_POPOVER(menu->popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(menu->popover));
}

static void on_pressed(GtkWidget *widget, int count, double x, double y, GtkGesture *click)
{
    const ContextMenu *menu = g_object_get_data(G_OBJECT(widget), MENU_KEY);
    gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
    menu->pick(widget, x, y);
    open_at(widget, x, y);
}

static gboolean on_menu_key(GtkWidget *widget, GVariant *arguments, gpointer unused)
{
    open_at(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0);
    return TRUE;
}

void context_menu_add(GtkWidget *widget, ContextMenuPick pick, const char *copy_label,
                      const char *copy_action)
{
    ContextMenu *menu = g_memdup2(&(ContextMenu){pick, g_menu_new()}, sizeof(ContextMenu));
    g_menu_append(menu->model, _("Show _Source"), "run.show-source");
    g_menu_append(menu->model, _("Only _Within This Routine"), "run.only-within");
    g_menu_append(menu->model, _("_Leave Out This Routine"), "run.leave-out");
    g_menu_append(menu->model, copy_label, copy_action);
    g_object_set_data_full(G_OBJECT(widget), MENU_KEY, menu, free_menu);
    g_signal_connect(widget, "unrealize", G_CALLBACK(drop_popover), menu);

    GtkGesture *click = gtk_gesture_click_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), widget);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));

    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Menu|<Shift>F10"),
                         gtk_callback_action_new(on_menu_key, NULL, NULL)));
    gtk_widget_add_controller(widget, keys);
}
