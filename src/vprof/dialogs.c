#include "vprof/dialogs.h"

#include "config.h"
#include "vprof/widgets.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "vprof-chooser"

static void on_response(GtkNativeDialog *dialog, int response, gpointer chosen)
{
    GtkWindow *parent = gtk_native_dialog_get_transient_for(dialog);
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        g_autofree char *path = widgets_path_of(file);
        g_strv_builder_add(builder, path);
    }

    g_auto(GStrv) paths = g_strv_builder_end(builder);
    if (parent != NULL && paths[0] != NULL)
        ((PathsChosen)chosen)(parent, (const char *const *)paths);
}

/* Nothing else holds a native dialog, so the window does, until the next one. */
static GtkFileChooser *make_chooser(GtkWindow *parent, const char *title,
                                    GtkFileChooserAction action, const char *accept_label,
                                    PathsChosen chosen)
{
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new(title, parent, action, accept_label, NULL);
    g_autoptr(GFile) working_folder = g_file_new_for_path(".");

    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser), working_folder, NULL);
    g_signal_connect(chooser, "response", G_CALLBACK(on_response), (gpointer)chosen);
    g_object_set_data_full(G_OBJECT(parent), CHOOSER_KEY, chooser, g_object_unref);
    return GTK_FILE_CHOOSER(chooser);
}

void dialogs_choose_folder(GtkWindow *parent, PathsChosen chosen)
{
    GtkFileChooser *chooser = make_chooser(
        parent, _("Open a Run"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Open"), chosen);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_choose_files(GtkWindow *parent, PathsChosen chosen)
{
    GtkFileChooser *chooser =
        make_chooser(parent, _("Open Files"), GTK_FILE_CHOOSER_ACTION_OPEN, _("_Open"), chosen);
    gtk_file_chooser_set_select_multiple(chooser, TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_choose_export(GtkWindow *parent, const char *title, const char *name,
                           PathsChosen chosen)
{
    GtkFileChooser *chooser =
        make_chooser(parent, title, GTK_FILE_CHOOSER_ACTION_SAVE, _("_Export"), chosen);
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_show_error(GtkWindow *parent, const char *heading, const char *text)
{
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, text);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

void dialogs_show_about(GtkWindow *parent)
{
    adw_show_about_window(parent, "application-name", "VProf", "application-icon", APPLICATION_ID,
                          "version", VPROF_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
                          _("A profiler for C, C++, Fortran, OpenMP and MPI programs"), NULL);
}
