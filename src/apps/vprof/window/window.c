#include "apps/vprof/window/window.h"

#include "apps/vprof/record/recorder.h"
#include "apps/vprof/state.h"
#include "apps/vprof/widgets/dialogs.h"
#include "apps/vprof/widgets/widgets.h"
#include "apps/vprof/window/follower.h"
#include "apps/vprof/window/header.h"
#include "apps/vprof/window/welcome.h"

#include <glib/gi18n.h>

enum {
    USUAL_WIDTH = 1280,
    USUAL_HEIGHT = 800,
    PROGRESS_MILLISECONDS = 50,
    LONGEST_ERROR = 1500,
    BACK_BUTTON = 8,
    FORWARD_BUTTON = 9,
};

struct _VprofWindow {
    AdwApplicationWindow parent_instance;
    VprofHeader *header;
    VprofRecorder *recorder;
    GtkStack *screens;
    AdwStatusPage *failure;
    GtkProgressBar *progress;
    GtkWidget *cancel_button;
    AdwBin *run_holder;

    RunInputs *inputs; /* Of the run that is open or being recorded; or NULL. */
    Follower *follower;

    RunInputs *next_inputs;      /* Of the one that is being loaded. */
    gboolean is_adding_baseline; /* To the open run, whose selection and history then stay. */
    RunLoader *loader;
    guint progress_timer;
    const View *first_view;
    ViewOptions options;
};

G_DEFINE_TYPE(VprofWindow, vprof_window, ADW_TYPE_APPLICATION_WINDOW)

VprofRunView *vprof_window_get_run_view(VprofWindow *self)
{
    return VPROF_RUN_VIEW(adw_bin_get_child(self->run_holder));
}

static char *make_subtitle(VprofWindow *self)
{
    g_autofree char *name = run_name_of((const char *const *)self->inputs->paths);
    if (self->inputs->baseline_paths != NULL) {
        g_autofree char *baseline = run_name_of((const char *const *)self->inputs->baseline_paths);
        return g_strdup_printf(_("%s, against %s"), name, baseline);
    }
    if (self->inputs->study != STUDY_NONE)
        return g_strdup(_("Scaling study; the other pages show its largest run"));
    if (follower_is_live(self->follower))
        return g_strdup_printf(_("%s, followed live"), name);
    return g_steal_pointer(&name);
}

static void show_state(VprofWindow *self)
{
    gboolean shows_run = strcmp(gtk_stack_get_visible_child_name(self->screens), "run") == 0;
    VprofRunView *run_view = shows_run ? vprof_window_get_run_view(self) : NULL;
    g_autofree char *subtitle = run_view != NULL ? make_subtitle(self) : NULL;

    vprof_header_show(self->header, run_view, subtitle);
    window_actions_enable(self, run_view, self->loader != NULL,
                          vprof_recorder_is_running(self->recorder));
}

static void show_screen(VprofWindow *self, const char *name)
{
    gtk_stack_set_visible_child_name(self->screens, name);
    show_state(self);
}

static void stop_loading(VprofWindow *self)
{
    g_clear_pointer(&self->loader, run_loader_cancel);
    g_clear_pointer(&self->next_inputs, run_inputs_free);
    self->is_adding_baseline = FALSE;
    g_clear_handle_id(&self->progress_timer, g_source_remove);
}

static void show_failure_page(VprofWindow *self, const char *title, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_title(self->failure, title);
    adw_status_page_set_description(self->failure, markup);
    show_screen(self, "failure");
}

static void show_failure(VprofWindow *self, const GError *error)
{
    g_autofree char *valid = g_utf8_make_valid(error->message, -1);
    g_autofree char *text = text_shorten(valid, LONGEST_ERROR);

    if (vprof_window_get_run_view(self) != NULL) {
        show_screen(self, "run");
        dialogs_show_error(GTK_WINDOW(self), _("Could Not Open That"), text);
        return;
    }

    show_failure_page(self, _("Could Not Open That"), text);
}

static void on_nothing_recorded(gpointer data)
{
    show_failure_page(data, _("Nothing Was Recorded"), _("The output above may tell why."));
}

static void show_new_run(VprofWindow *self, Run *run)
{
    const View *usual = self->inputs->study != STUDY_NONE ? view_named("scaling") : all_views()[0];
    const View *view = self->first_view != NULL ? self->first_view : usual;
    VprofRunView *run_view = vprof_run_view_new(run, view, &self->options);
    self->first_view = NULL;
    self->options.routine = NULL;

    g_signal_connect_swapped(run_view, "changed", G_CALLBACK(show_state), self);
    adw_bin_set_child(self->run_holder, GTK_WIDGET(run_view));
    show_screen(self, "run");
    vprof_run_view_show(run_view, view);
    if (g_strv_length(self->inputs->paths) == 1)
        state_add_recent_run(self->inputs->paths[0]);
}

static const Filter *current_filter(gpointer data)
{
    VprofRunView *run_view = vprof_window_get_run_view(data);
    return run_view != NULL ? vprof_run_view_get_place(run_view)->filter : NULL;
}

static void on_run_grown(Run *run, gpointer data)
{
    if (vprof_window_get_run_view(data) != NULL)
        vprof_run_view_update(vprof_window_get_run_view(data), run);
    else
        show_new_run(data, run);
}

/* It would close with the page that it belongs to. */
static gboolean has_open_menu(gpointer data)
{
    GtkWidget *focus = gtk_window_get_focus(data);
    GtkWidget *menu = focus != NULL ? gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) : NULL;
    return menu != NULL && gtk_widget_get_mapped(menu);
}

static void on_run_unchanged(gpointer data)
{
    show_state(data);
}

/* Takes over the inputs. `run` is NULL for a recording that has just begun. */
static void follow(VprofWindow *self, RunInputs *inputs, const Run *run)
{
    static const FollowerClient client = {current_filter, has_open_menu, on_run_grown,
                                          on_run_unchanged, on_nothing_recorded};

    g_clear_pointer(&self->inputs, run_inputs_free);
    g_clear_pointer(&self->follower, follower_free);
    self->inputs = inputs;
    self->follower = follower_new(inputs, run, &client, self);
}

void vprof_window_show_run(VprofWindow *self, const RunInputs *inputs, Run *run)
{
    gboolean only_adds_baseline = self->is_adding_baseline;
    follow(self, run_inputs_copy(inputs), run);
    stop_loading(self);
    if (!only_adds_baseline) {
        show_new_run(self, run);
        return;
    }

    vprof_run_view_update(vprof_window_get_run_view(self), run);
    show_screen(self, "run");
    vprof_run_view_show(vprof_window_get_run_view(self), view_named("compare"));
}

static void on_loaded(Run *run, const GError *error, gpointer data)
{
    VprofWindow *self = data;
    if (run != NULL) {
        vprof_window_show_run(self, self->next_inputs, run);
        return;
    }
    stop_loading(self);
    show_failure(self, error);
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

void vprof_window_load(VprofWindow *self, const RunInputs *inputs, const Filter *filter)
{
    stop_loading(self);
    self->next_inputs = run_inputs_copy(inputs);
    self->loader = run_loader_start(inputs, filter, on_loaded, self);
    self->progress_timer = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, self);
    show_progress(self);
    show_screen(self, "loading");
    gtk_widget_grab_focus(self->cancel_button);
}

static const SourceSearch *source_search_of(VprofWindow *self)
{
    return self->inputs != NULL ? self->inputs->source_search : NULL;
}

void vprof_window_open(VprofWindow *self, const char *const *paths, const Filter *filter)
{
    g_autoptr(RunInputs) inputs = run_inputs_new(paths, NULL, source_search_of(self));
    vprof_window_load(self, inputs, filter);
}

void vprof_window_open_study(VprofWindow *self, const char *const *paths, StudyKind study)
{
    g_autoptr(RunInputs) inputs = run_inputs_new(paths, NULL, source_search_of(self));
    inputs->study = study;
    vprof_window_load(self, inputs, NULL);
}

void vprof_window_compare_with(VprofWindow *self, const char *const *baseline_paths)
{
    g_autoptr(RunInputs) inputs = run_inputs_new((const char *const *)self->inputs->paths,
                                                 baseline_paths, source_search_of(self));
    inputs->study = self->inputs->study;
    vprof_window_load(self, inputs, current_filter(self));
    self->is_adding_baseline = vprof_window_get_run_view(self) != NULL;
}

void vprof_window_cancel_loading(VprofWindow *self)
{
    stop_loading(self);
    self->first_view = NULL;
    show_screen(self, vprof_window_get_run_view(self) != NULL ? "run" : "welcome");
}

gboolean vprof_window_record(VprofWindow *self, const RecordPlan *plan, GError **error)
{
    if (!vprof_recorder_start(self->recorder, plan, error))
        return FALSE;

    stop_loading(self);
    adw_bin_set_child(self->run_holder, NULL);
    follow(self,
           run_inputs_new((const char *[]){plan->run_folder, NULL}, NULL, source_search_of(self)),
           NULL);
    show_screen(self, "waiting");
    return TRUE;
}

static void on_recording_ended(VprofWindow *self)
{
    follower_writer_ended(self->follower);
    show_state(self);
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
        vprof_window_open(self, (const char *const *)paths, NULL);
    return paths[0] != NULL;
}

static void on_button_pressed(GtkGestureSingle *click, int count, double x, double y,
                              GtkWidget *self)
{
    guint button = gtk_gesture_single_get_current_button(click);
    gboolean is_ours = button == BACK_BUTTON || button == FORWARD_BUTTON;

    gtk_gesture_set_state(GTK_GESTURE(click),
                          is_ours ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
    if (is_ours)
        gtk_widget_activate_action(self, button == BACK_BUTTON ? "win.back" : "win.forward", NULL);
}

static gboolean close_request(GtkWindow *window)
{
    int width = 0;
    int height = 0;
    gtk_window_get_default_size(window, &width, &height);
    state_set_number(STATE_WIDTH, width);
    state_set_number(STATE_HEIGHT, height);
    state_set_number(STATE_IS_MAXIMIZED, gtk_window_is_maximized(window));

    if (!vprof_recorder_is_running(VPROF_WINDOW(window)->recorder))
        return GTK_WINDOW_CLASS(vprof_window_parent_class)->close_request(window);
    dialogs_confirm(window, _("Stop the Recording?"),
                    _("Closing the window ends the program. What has been recorded is kept."),
                    _("_Stop and Close"), gtk_window_destroy);
    return GDK_EVENT_STOP;
}

static void dispose(GObject *object)
{
    VprofWindow *self = VPROF_WINDOW(object);
    stop_loading(self);
    g_clear_pointer(&self->follower, follower_free);
    g_clear_pointer(&self->inputs, run_inputs_free);
    G_OBJECT_CLASS(vprof_window_parent_class)->dispose(object);
}

static void vprof_window_class_init(VprofWindowClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WINDOW_CLASS(class)->close_request = close_request;

    g_type_ensure(VPROF_TYPE_HEADER);
    g_type_ensure(VPROF_TYPE_RECORDER);
    g_type_ensure(VPROF_TYPE_WELCOME);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/window.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, header);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, recorder);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, screens);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, failure);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, progress);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, cancel_button);
    gtk_widget_class_bind_template_child(widget_class, VprofWindow, run_holder);
    gtk_widget_class_bind_template_callback(widget_class, on_recording_ended);
    gtk_widget_class_bind_template_callback(widget_class, on_button_pressed);
    window_actions_install(widget_class);
}

static void vprof_window_init(VprofWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_window_set_default_size(GTK_WINDOW(self),
                                CLAMP(state_number(STATE_WIDTH, USUAL_WIDTH), 1, G_MAXINT16),
                                CLAMP(state_number(STATE_HEIGHT, USUAL_HEIGHT), 1, G_MAXINT16));
    if (state_number(STATE_IS_MAXIMIZED, FALSE))
        gtk_window_maximize(GTK_WINDOW(self));

    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->screens), GTK_EVENT_CONTROLLER(target));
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
