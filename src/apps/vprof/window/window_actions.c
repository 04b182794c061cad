/* The window's "win." actions, which its buttons, menus and shortcuts all go through. */

#include "apps/vprof/window/window.h"

#include "apps/vprof/record/record_dialog.h"
#include "apps/vprof/widgets/dialogs.h"
#include "apps/vprof/window/exporting.h"

#include <glib/gi18n.h>

static VprofRunView *run_view_of(GtkWidget *window)
{
    return vprof_window_get_run_view(VPROF_WINDOW(window));
}

static void open_chosen(GtkWidget *window, const char *const *paths)
{
    vprof_window_open(VPROF_WINDOW(window), paths, NULL);
}

static void on_open_folder(GtkWidget *window, const char *action, GVariant *unused)
{
    dialogs_choose_folder(window, _("Open a Run"), open_chosen);
}

static void on_open_files(GtkWidget *window, const char *action, GVariant *unused)
{
    dialogs_choose_files(window, _("Open Files"), open_chosen);
}

static void on_open_path(GtkWidget *window, const char *action, GVariant *path)
{
    open_chosen(window, (const char *[]){g_variant_get_bytestring(path), NULL});
}

static void open_study(GtkWidget *window, const char *const *paths, StudyKind study)
{
    if (paths[1] != NULL)
        vprof_window_open_study(VPROF_WINDOW(window), paths, study);
    else
        dialogs_show_error(GTK_WINDOW(window), _("A Study Needs Two Runs or More"),
                           _("Hold Ctrl or Shift, and select the folder of each run."));
}

static void open_strong_study(GtkWidget *window, const char *const *paths)
{
    open_study(window, paths, STUDY_STRONG);
}

static void open_weak_study(GtkWidget *window, const char *const *paths)
{
    open_study(window, paths, STUDY_WEAK);
}

static void on_open_study(GtkWidget *window, const char *action, GVariant *unused)
{
    dialogs_choose_folders(window, _("Select All Runs of the Study"),
                           strcmp(action, "win.open-weak-study") == 0 ? open_weak_study
                                                                      : open_strong_study);
}

static void compare_with_chosen(GtkWidget *window, const char *const *paths)
{
    vprof_window_compare_with(VPROF_WINDOW(window), paths);
}

static void on_compare(GtkWidget *window, const char *action, GVariant *unused)
{
    dialogs_choose_folder(window, _("Choose the Baseline Run"), compare_with_chosen);
}

static void on_cancel(GtkWidget *window, const char *action, GVariant *unused)
{
    vprof_window_cancel_loading(VPROF_WINDOW(window));
}

static gboolean start_recording(GtkWindow *window, const RecordPlan *plan, GError **error)
{
    return vprof_window_record(VPROF_WINDOW(window), plan, error);
}

static void on_record(GtkWidget *window, const char *action, GVariant *unused)
{
    vprof_record_dialog_show(GTK_WINDOW(window), start_recording);
}

static void on_demo(GtkWidget *window, const char *action, GVariant *unused)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordPlan) plan = record_plan_new_for_demo(&error);
    if (plan == NULL || !start_recording(GTK_WINDOW(window), plan, &error))
        dialogs_show_error(GTK_WINDOW(window), _("Could Not Record the Demo"), error->message);
}

static void on_export_view(GtkWidget *window, const char *action, GVariant *unused)
{
    exporting_ask_for_view(run_view_of(window));
}

static void on_export_report(GtkWidget *window, const char *action, GVariant *unused)
{
    exporting_ask_for_report(run_view_of(window),
                             strcmp(action, "win.export-web-page") == 0 ? ".html" : ".pdf");
}

static void on_export_all(GtkWidget *window, const char *action, GVariant *unused)
{
    exporting_ask_for_all_views(run_view_of(window));
}

static void on_view(GtkWidget *window, const char *action, GVariant *name)
{
    const View *view = view_named(g_variant_get_string(name, NULL));
    if (view != NULL)
        vprof_run_view_show(run_view_of(window), view);
}

static void on_event(GtkWidget *window, const char *action, GVariant *name)
{
    g_autoptr(Filter) filter = filter_copy(vprof_run_view_get_place(run_view_of(window))->filter);
    g_free(filter->metric);
    filter->metric = g_variant_dup_bytestring(name, NULL);
    vprof_run_view_set_filter(run_view_of(window), filter);
}

static void on_show_runtime(GtkWidget *window, const char *action, GVariant *shows)
{
    g_autoptr(Filter) filter = filter_copy(vprof_run_view_get_place(run_view_of(window))->filter);
    filter->shows_runtime = g_variant_get_boolean(shows);
    vprof_run_view_set_filter(run_view_of(window), filter);
}

static void on_own_code(GtkWidget *window, const char *action, GVariant *unused)
{
    g_autoptr(Filter) filter = filter_copy(vprof_run_view_get_place(run_view_of(window))->filter);
    filter->only_own_code = !filter->only_own_code;
    vprof_run_view_set_filter(run_view_of(window), filter);
}

static void on_go(GtkWidget *window, const char *action, GVariant *unused)
{
    vprof_run_view_go(run_view_of(window), strcmp(action, "win.back") == 0 ? -1 : 1);
}

static void on_search(GtkWidget *window, const char *action, GVariant *unused)
{
    vprof_run_view_search(run_view_of(window));
}

static void on_timeline(GtkWidget *window, const char *action, GVariant *unused)
{
    vprof_run_view_focus_timeline(run_view_of(window));
}

static void on_help(GtkWidget *window, const char *action, GVariant *unused)
{
    dialogs_show_help(GTK_WINDOW(window));
}

static void on_about(GtkWidget *window, const char *action, GVariant *unused)
{
    dialogs_show_about(GTK_WINDOW(window));
}

static const struct {
    const char *name;
    const char *parameter_type;
    GtkWidgetActionActivateFunc activate;
    gboolean needs_run;
} actions[] = {
    {"win.open-folder", NULL, on_open_folder},
    {"win.open-files", NULL, on_open_files},
    {"win.open-path", "ay", on_open_path},
    {"win.open-study", NULL, on_open_study},
    {"win.open-weak-study", NULL, on_open_study},
    {"win.cancel", NULL, on_cancel},
    {"win.record", NULL, on_record},
    {"win.demo", NULL, on_demo},
    {"win.help", NULL, on_help},
    {"win.about", NULL, on_about},
    {"win.compare", NULL, on_compare, TRUE},
    {"win.export-view", NULL, on_export_view, TRUE},
    {"win.export-report", NULL, on_export_report, TRUE},
    {"win.export-web-page", NULL, on_export_report, TRUE},
    {"win.export-all", NULL, on_export_all, TRUE},
    {"win.view", "s", on_view, TRUE},
    {"win.event", "ay", on_event, TRUE},
    {"win.show-runtime", "b", on_show_runtime, TRUE},
    {"win.own-code", NULL, on_own_code, TRUE},
    {"win.back", NULL, on_go, TRUE},
    {"win.forward", NULL, on_go, TRUE},
    {"win.search", NULL, on_search, TRUE},
    {"win.timeline", NULL, on_timeline, TRUE},
};

void window_actions_install(GtkWidgetClass *class)
{
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(class, actions[i].name, actions[i].parameter_type,
                                        actions[i].activate);
    gtk_widget_class_add_binding_action(class, GDK_KEY_Escape, 0, "win.cancel", NULL);
}

void window_actions_enable(VprofWindow *window, VprofRunView *run_view, gboolean is_loading,
                           gboolean is_recording)
{
    GtkWidget *widget = GTK_WIDGET(window);

    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (actions[i].needs_run && actions[i].activate != on_go)
            gtk_widget_action_set_enabled(widget, actions[i].name, run_view != NULL);
    }
    gtk_widget_action_set_enabled(widget, "win.back",
                                  run_view != NULL && vprof_run_view_can_go(run_view, -1));
    gtk_widget_action_set_enabled(widget, "win.forward",
                                  run_view != NULL && vprof_run_view_can_go(run_view, 1));
    gtk_widget_action_set_enabled(widget, "win.cancel", is_loading);
    gtk_widget_action_set_enabled(widget, "win.record", !is_recording);
    gtk_widget_action_set_enabled(widget, "win.demo", !is_recording);
}
