#include "apps/vprof/application.h"

#include "apps/vprof/state.h"
#include "config.h"
#include "present/render/export.h"
#include "resources.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>
#include <malloc.h>

#if !GLIB_CHECK_VERSION(2, 76, 0)
/* Older GLibs hoard freed widgets, and then release them all within one call, which can take a
 * quarter of a second. That can only be turned off before GLib's own constructors run. */
static void bypass_slice_allocator(void)
{
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    g_slice_set_config(G_SLICE_CONFIG_ALWAYS_MALLOC, TRUE);
    G_GNUC_END_IGNORE_DEPRECATIONS
}

__attribute__((used, section(".preinit_array"))) static void (*const before_glib)(void) =
    bypass_slice_allocator;
#endif

static void set_shortcut(GtkApplication *application, const char *action, const char *keys)
{
    gtk_application_set_accels_for_action(application, action, (const char *[]){keys, NULL});
}

static void apply_style(const char *name)
{
    AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;
    if (strcmp(name, "light") == 0)
        scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
    else if (strcmp(name, "dark") == 0)
        scheme = ADW_COLOR_SCHEME_FORCE_DARK;
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), scheme);
}

static void on_choice_changed(GAction *action)
{
    g_autoptr(GVariant) choice = g_action_get_state(action);
    state_set_text(g_action_get_name(action), g_variant_get_string(choice, NULL));
    if (strcmp(g_action_get_name(action), STATE_STYLE) == 0)
        apply_style(g_variant_get_string(choice, NULL));
}

/* An action for a group of radio items, named after the key that remembers it. */
static void add_choice(GtkApplication *application, const char *key, const char *usual)
{
    g_autofree char *remembered = state_text(key);
    g_autoptr(GSimpleAction) action = g_simple_action_new_stateful(
        key, G_VARIANT_TYPE_STRING, g_variant_new_string(*remembered != '\0' ? remembered : usual));
    g_signal_connect(action, "notify::state", G_CALLBACK(on_choice_changed), NULL);
    g_action_map_add_action(G_ACTION_MAP(application), G_ACTION(action));
}

static void on_startup(GtkApplication *application)
{
    /* It changes the icon theme, which would later have every window restyled. */
    gtk_source_init();
    gtk_window_set_default_icon_name(APPLICATION_ID);
    g_autofree char *style = state_text(STATE_STYLE);
    apply_style(style);
    add_choice(application, STATE_STYLE, "system");
    add_choice(application, STATE_PAPER, export_usual_paper());

    set_shortcut(application, "win.record", "<Control>r");
    set_shortcut(application, "win.compare", "<Control>b");
    set_shortcut(application, "win.back", "<Alt>Left");
    set_shortcut(application, "win.forward", "<Alt>Right");
    set_shortcut(application, "win.timeline", "<Control>t");
    set_shortcut(application, "win.own-code", "<Control>m");
    set_shortcut(application, "win.help", "F1");
    set_shortcut(application, "win.open-folder", "<Control>o");
    set_shortcut(application, "win.open-files", "<Control><Shift>o");
    set_shortcut(application, "win.export-view", "<Control>e");
    set_shortcut(application, "win.export-report", "<Control><Shift>e");
    set_shortcut(application, "win.search", "<Control>f");
    gtk_application_set_accels_for_action(application, "window.close",
                                          (const char *[]){"<Control>w", "<Control>q", NULL});
}

GtkApplication *application_new(void)
{
    /* glibc would leave the small blocks that the background frees for the window's thread to join,
     * and those of a large run take a sixth of a second. */
    mallopt(M_MXFAST, 0);
    vprof_register_resource();

    AdwApplication *application = adw_application_new(APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
    return GTK_APPLICATION(application);
}
