#include "apps/vprof/widgets/dialogs.h"

#include "apps/vprof/installation.h"
#include "apps/vprof/widgets/widgets.h"
#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "vprof-chooser"
#define CALLBACK_KEY "vprof-chosen"

static void on_response(GtkNativeDialog *dialog, int response, GtkWidget *owner)
{
    PathsChosen chosen = (PathsChosen)g_object_get_data(G_OBJECT(dialog), CALLBACK_KEY);
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);
        g_autofree char *path = widgets_path_of(file);
        g_strv_builder_add(builder, path);
    }

    g_auto(GStrv) paths = g_strv_builder_end(builder);
    if (gtk_widget_get_root(owner) != NULL && paths[0] != NULL)
        chosen(owner, (const char *const *)paths);
}

/* Nothing else holds a native dialog, so the window does, until the next one. */
static GtkFileChooser *make_chooser(GtkWidget *owner, const char *title,
                                    GtkFileChooserAction action, const char *accept_label,
                                    PathsChosen chosen)
{
    GtkWindow *parent = GTK_WINDOW(gtk_widget_get_root(owner));
    GtkFileChooserNative *chooser =
        gtk_file_chooser_native_new(title, parent, action, accept_label, NULL);
    g_autoptr(GFile) working_folder = g_file_new_for_path(".");

    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(chooser), working_folder, NULL);
    g_object_set_data(G_OBJECT(chooser), CALLBACK_KEY, (gpointer)chosen);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_response), owner, 0);
    g_object_set_data_full(G_OBJECT(parent), CHOOSER_KEY, chooser, g_object_unref);
    return GTK_FILE_CHOOSER(chooser);
}

void dialogs_choose_folder(GtkWidget *owner, const char *title, PathsChosen chosen)
{
    GtkFileChooser *chooser =
        make_chooser(owner, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Open"), chosen);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_choose_folders(GtkWidget *owner, const char *title, PathsChosen chosen)
{
    GtkFileChooser *chooser =
        make_chooser(owner, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Open"), chosen);
    gtk_file_chooser_set_select_multiple(chooser, TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_choose_files(GtkWidget *owner, const char *title, PathsChosen chosen)
{
    GtkFileChooser *chooser =
        make_chooser(owner, title, GTK_FILE_CHOOSER_ACTION_OPEN, _("_Open"), chosen);
    gtk_file_chooser_set_select_multiple(chooser, TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_choose_export(GtkWidget *owner, const char *title, const char *name,
                           PathsChosen chosen)
{
    GtkFileChooser *chooser =
        make_chooser(owner, title, GTK_FILE_CHOOSER_ACTION_SAVE, _("_Export"), chosen);
    gtk_file_chooser_set_current_name(chooser, name);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

void dialogs_show_error(GtkWindow *parent, const char *heading, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GtkWidget *dialog = adw_message_dialog_new(parent, heading, valid);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
}

void dialogs_confirm(GtkWindow *parent, const char *heading, const char *text, const char *label,
                     void (*confirmed)(GtkWindow *parent))
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, text));
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "confirm", label, NULL);
    adw_message_dialog_set_response_appearance(dialog, "confirm", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_default_response(dialog, "close");
    g_signal_connect_object(dialog, "response::confirm", G_CALLBACK(confirmed), parent,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

/* Takes over the application, which is NULL if none is installed. */
static gboolean launch(GAppInfo *application, const char *path, const char *if_missing,
                       GError **error)
{
    g_autoptr(GAppInfo) owned = application;
    g_autoptr(GFile) file = g_file_new_for_path(path);
    if (owned == NULL)
        return vprof_fail(error, VPROF_ERROR_OUTPUT, "%s", if_missing);
    return g_app_info_launch(owned, &(GList){file}, NULL, error);
}

/* The path comes from the run, so the file's own type must not choose what is started. */
void dialogs_show_in_editor(GtkWindow *parent, const char *path)
{
    g_autoptr(GError) error = NULL;
    if (!launch(g_app_info_get_default_for_type("text/plain", FALSE), path,
                _("No text editor is installed."), &error))
        dialogs_show_error(parent, _("Could Not Open the Editor"), error->message);
}

void dialogs_show_help(GtkWindow *parent)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *page = installation_find(PART_HELP, &error);
    g_autofree char *remedy = g_strdup_printf(
        _("No web browser is installed here. The help is the file %s."), page != NULL ? page : "");

    if (page == NULL ||
        !launch(g_app_info_get_default_for_type("text/html", FALSE), page, remedy, &error))
        dialogs_show_error(parent, _("Could Not Show the Help"), error->message);
}

void dialogs_show_about(GtkWindow *parent)
{
    adw_show_about_window(parent, "application-name", "VProf", "application-icon", APPLICATION_ID,
                          "version", VPROF_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
                          _("A profiler for C, C++, Fortran, Python, OpenMP and MPI programs"),
                          NULL);
}
