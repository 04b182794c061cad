#include "apps/vprof/run/run_keys.h"

#include "present/view.h"
#include "query/filter_edits.h"

static void add_key(GtkEventController *keys, const char *key, const char *action, GVariant *target)
{
    GtkShortcut *shortcut =
        gtk_shortcut_new(gtk_shortcut_trigger_parse_string(key), gtk_named_action_new(action));
    gtk_shortcut_set_arguments(shortcut, target);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(keys), shortcut);
}

GtkEventController *run_keys_new(void)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(keys), GTK_SHORTCUT_SCOPE_GLOBAL);

    /* Lists and text would take some of these for scrolling. */
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);

    add_key(keys, "<Control>u", "run.show-source", NULL);
    add_key(keys, "<Control>i", "run.only-within", NULL);
    add_key(keys, "<Control>h", "run.leave-out", NULL);
    add_key(keys, "<Control>l", "run.clear-filter", g_variant_new_uint32(FILTER_ALL_PARTS));
    add_key(keys, "<Control>g", "run.step-search", g_variant_new_int32(1));
    add_key(keys, "<Control><Shift>g", "run.step-search", g_variant_new_int32(-1));
    add_key(keys, "<Control>Page_Down", "run.step-tabs", g_variant_new_int32(1));
    add_key(keys, "<Control>Page_Up", "run.step-tabs", g_variant_new_int32(-1));

    for (guint i = 0; i < SECTION_COUNT; i++) {
        g_autofree char *key = g_strdup_printf("<Alt>%u", i + 1);
        add_key(keys, key, "run.nth-page", g_variant_new_uint32(i));
    }
    return keys;
}
