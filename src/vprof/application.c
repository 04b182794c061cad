#include "vprof/application.h"

#include "config.h"
#include "report/views.h"
#include "resources.h"

static void set_shortcut(GtkApplication *application, const char *action, const char *keys)
{
    gtk_application_set_accels_for_action(application, action, (const char *[]){keys, NULL});
}

static void on_startup(GtkApplication *application)
{
    gtk_window_set_default_icon_name(APPLICATION_ID);

    set_shortcut(application, "win.open-folder", "<Control>o");
    set_shortcut(application, "win.open-files", "<Control><Shift>o");
    set_shortcut(application, "win.export-view", "<Control>e");
    set_shortcut(application, "win.export-report", "<Control><Shift>e");
    set_shortcut(application, "win.search", "<Control>f");
    gtk_application_set_accels_for_action(application, "window.close",
                                          (const char *[]){"<Control>w", "<Control>q", NULL});

    for (int i = 0; views[i] != NULL && i < 9; i++) {
        g_autofree char *action = g_strdup_printf("win.view::%s", views[i]->name);
        g_autofree char *keys = g_strdup_printf("<Alt>%d", i + 1);
        set_shortcut(application, action, keys);
    }
}

GtkApplication *application_new(void)
{
    vprof_register_resource();

    AdwApplication *application = adw_application_new(APPLICATION_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "startup", G_CALLBACK(on_startup), NULL);
    return GTK_APPLICATION(application);
}
