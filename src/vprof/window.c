#include "vprof/window.h"

#include "analysis/facts.h"
#include "report/export.h"
#include "vprof/dialogs.h"
#include "vprof/widgets.h"

#include <glib/gi18n.h>

enum {
    PROGRESS_MILLISECONDS = 50,
    LONGEST_ERROR = 1500,
};

struct _VprofWindow {
    AdwApplicationWindow parent_instance;
    AdwWindowTitle *title;
    GtkButton *warnings_button;
    AdwButtonContent *warnings_content;
    GtkWidget *export_button;
    AdwToastOverlay *toasts;
    GtkStack *screens;
    AdwStatusPage *failure;
    GtkProgressBar *progress;
    GtkWidget *cancel_button;
    AdwBin *run_holder;

    RunLoader *loader;
    guint progress_timer;
    const View *first_view;
    ViewOptions options;
};

G_DEFINE_FINAL_TYPE(VprofWindow, vprof_window, ADW_TYPE_APPLICATION_WINDOW)

VprofRunView *vprof_window_get_run_view(VprofWindow *self)
{
    return VPROF_RUN_VIEW(adw_bin_get_child(self->run_holder));
}

static const Run *run_of(VprofWindow *self)
{
    return vprof_run_view_get_run(vprof_window_get_run_view(self));
}

static void show_screen(VprofWindow *self, const char *name)
{
    static const char *const run_actions[] = {"win.export-view", "win.export-report", "win.search",
                                              "win.view"};
    gboolean shows_run = strcmp(name, "run") == 0;

    gtk_stack_set_visible_child_name(self->screens, name);
    for (gsize i = 0; i < G_N_ELEMENTS(run_actions); i++)
        gtk_widget_action_set_enabled(GTK_WIDGET(self), run_actions[i], shows_run);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "win.cancel", strcmp(name, "loading") == 0);
    gtk_widget_set_visible(self->export_button, shows_run);
    gtk_widget_set_visible(GTK_WIDGET(self->warnings_button),
                           shows_run && run_of(self)->profile->warnings->len > 0);
}

static void stop_loading(VprofWindow *self)
{
    g_clear_pointer(&self->loader, run_loader_cancel);
    g_clear_handle_id(&self->progress_timer, g_source_remove);
}

static void show_titles(VprofWindow *self, const Run *run)
{
    const char *program = facts_main_program(run->analysis);
    guint count = run->profile->warnings->len;
    g_autofree char *filter = filter_describe(run->analysis->filter);
    g_autofree char *subtitle = g_strjoin(" · ", run->name, filter, NULL);
    g_autofree char *window_title = g_strdup_printf("%s – VProf", program);
    g_autofree char *warnings =
        g_strdup_printf(ngettext("%u Warning", "%u Warnings", count), count);

    adw_window_title_set_title(self->title, program);
    adw_window_title_set_subtitle(self->title, subtitle);
    gtk_window_set_title(GTK_WINDOW(self), window_title);
    adw_button_content_set_label(self->warnings_content, warnings);
}

static void show_failure(VprofWindow *self, const GError *error)
{
    g_autofree char *text = text_shorten(error->message, LONGEST_ERROR);

    if (vprof_window_get_run_view(self) != NULL) {
        show_screen(self, "run");
        dialogs_show_error(GTK_WINDOW(self), _("Could Not Open That"), text);
        return;
    }

    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_description(self->failure, markup);
    show_screen(self, "failure");
}

static void on_loaded(Run *run, const GError *error, gpointer data)
{
    VprofWindow *self = data;
    stop_loading(self);
    if (run == NULL) {
        show_failure(self, error);
        return;
    }

    VprofRunView *run_view = vprof_run_view_new(run, &self->options);
    adw_bin_set_child(self->run_holder, GTK_WIDGET(run_view));
    show_titles(self, run);
    show_screen(self, "run");
    vprof_run_view_show(run_view, self->first_view != NULL ? self->first_view : views[0]);
    self->first_view = NULL;
}

static gboolean show_progress(gpointer data)
{
    VprofWindow *self = data;
    double fraction = 0;
    g_autofree char *activity = run_loader_progress(self->loader, &fraction);

    gtk_progress_bar_set_fraction(self->progress, fraction);
    gtk_progress_bar_set_text(self->progress, activity);
    return G_SOURCE_CONTINUE;
}

void vprof_window_open(VprofWindow *self, const char *const *paths, const Filter *filter)
{
    stop_loading(self);
    self->loader = run_loader_start(paths, filter, on_loaded, self);
    self->progress_timer = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, self);
    show_progress(self);
    show_screen(self, "loading");
    gtk_widget_grab_focus(self->cancel_button);
}

static void open_chosen(GtkWindow *window, const char *const *paths)
{
    vprof_window_open(VPROF_WINDOW(window), paths, NULL);
}

static gboolean on_drop(VprofWindow *self, const GValue *value)
{
    g_autoptr(GSList) files = gdk_file_list_get_files(g_value_get_boxed(value));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (const GSList *file = files; file != NULL; file = file->next) {
        g_autofree char *path = widgets_path_of(file->data);
        g_strv_builder_add(builder, path);
    }

    g_auto(GStrv) paths = g_strv_builder_end(builder);
    if (paths[0] != NULL)
        open_chosen(GTK_WINDOW(self), (const char *const *)paths);
    return paths[0] != NULL;
}

static void export_to(VprofWindow *self, Document *document, const char *path)
{
    g_autoptr(GError) error = NULL;
    gboolean is_written = export_document(document, path, &error);
    document_free(document);

    vprof_run_view_redraw(vprof_window_get_run_view(self));
    if (!is_written) {
        dialogs_show_error(GTK_WINDOW(self), _("Could Not Export"), error->message);
        return;
    }

    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *markup = g_markup_printf_escaped(_("Exported %s"), name);
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

static void export_view_to(GtkWindow *window, const char *const *paths)
{
    VprofWindow *self = VPROF_WINDOW(window);
    export_to(self, vprof_run_view_make_view_document(vprof_window_get_run_view(self)), paths[0]);
}

static void export_report_to(GtkWindow *window, const char *const *paths)
{
    VprofWindow *self = VPROF_WINDOW(window);
    export_to(self, vprof_run_view_make_report(vprof_window_get_run_view(self)), paths[0]);
}

static void on_export_view(GtkWidget *widget, const char *action, GVariant *unused)
{
    VprofWindow *self = VPROF_WINDOW(widget);
    g_autofree char *name =
        g_strdup_printf("%s-%s.png", adw_window_title_get_title(self->title),
                        vprof_run_view_get_view(vprof_window_get_run_view(self))->name);
    dialogs_choose_export(GTK_WINDOW(self), _("Export This View as PNG, SVG or PDF"), name,
                          export_view_to);
}

static void on_export_report(GtkWidget *widget, const char *action, GVariant *unused)
{
    g_autofree char *name =
        g_strdup_printf("%s.pdf", adw_window_title_get_title(VPROF_WINDOW(widget)->title));
    dialogs_choose_export(GTK_WINDOW(widget), _("Export the Report as PDF, PNG or SVG"), name,
                          export_report_to);
}

static void on_open_folder(GtkWidget *widget, const char *action, GVariant *unused)
{
    dialogs_choose_folder(GTK_WINDOW(widget), open_chosen);
}

static void on_open_files(GtkWidget *widget, const char *action, GVariant *unused)
{
    dialogs_choose_files(GTK_WINDOW(widget), open_chosen);
}

static void on_cancel(GtkWidget *widget, const char *action, GVariant *unused)
{
    VprofWindow *self = VPROF_WINDOW(widget);
    stop_loading(self);
    show_screen(self, vprof_window_get_run_view(self) != NULL ? "run" : "welcome");
}

static void on_view(GtkWidget *widget, const char *action, GVariant *name)
{
    const View *view = view_named(g_variant_get_string(name, NULL));
    if (view != NULL)
        vprof_run_view_show(vprof_window_get_run_view(VPROF_WINDOW(widget)), view);
}

static void on_search(GtkWidget *widget, const char *action, GVariant *unused)
{
    vprof_run_view_search(vprof_window_get_run_view(VPROF_WINDOW(widget)));
}

static void on_about(GtkWidget *widget, const char *action, GVariant *unused)
{
    dialogs_show_about(GTK_WINDOW(widget));
}

static void dispose(GObject *object)
{
    stop_loading(VPROF_WINDOW(object));
    G_OBJECT_CLASS(vprof_window_parent_class)->dispose(object);
}

static void install_actions(GtkWidgetClass *class)
{
    gtk_widget_class_install_action(class, "win.open-folder", NULL, on_open_folder);
    gtk_widget_class_install_action(class, "win.open-files", NULL, on_open_files);
    gtk_widget_class_install_action(class, "win.export-view", NULL, on_export_view);
    gtk_widget_class_install_action(class, "win.export-report", NULL, on_export_report);
    gtk_widget_class_install_action(class, "win.cancel", NULL, on_cancel);
    gtk_widget_class_install_action(class, "win.view", "s", on_view);
    gtk_widget_class_install_action(class, "win.search", NULL, on_search);
    gtk_widget_class_install_action(class, "win.about", NULL, on_about);
    gtk_widget_class_add_binding_action(class, GDK_KEY_Escape, 0, "win.cancel", NULL);
}

static void vprof_window_class_init(VprofWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/window.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, title);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, warnings_button);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, warnings_content);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, export_button);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, toasts);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, screens);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, cancel_button);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, run_holder);
    install_actions(widget_class);
}

static void vprof_window_init(VprofWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));

    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->toasts), GTK_EVENT_CONTROLLER(target));
    show_screen(self, "welcome");
}

VprofWindow *vprof_window_new(GtkApplication *application)
{
    return g_object_new(VPROF_TYPE_WINDOW, "application", application, NULL);
}

void vprof_window_set_first_view(VprofWindow *self, const View *view, const ViewOptions *options)
{
    self->first_view = view;
    self->options = *options;
}
