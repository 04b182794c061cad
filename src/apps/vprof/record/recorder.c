#include "apps/vprof/record/recorder.h"

#include "apps/vprof/widgets/widgets.h"
#include "model/text.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

enum {
    KEPT_OUTPUT = 64 * 1024,
    LONGEST_LINE = 400,
    REFRESH_MILLISECONDS = 250,
    FRAMES_TO_SETTLE = 3,
};

struct _VprofRecorder {
    GtkBox parent_instance;
    GtkWidget *light;
    GtkLabel *status;
    GtkToggleButton *output_switch;
    GtkButton *stop_button;
    GtkWidget *close_button;
    GtkTextView *output_view;

    char *title;
    GSubprocess *process; /* NULL once it has ended. */
    GCancellable *cancellable;
    gint64 started;
    gboolean was_stopped;
    GString *output; /* The end of it. */
    guint refresher;
    int scrolling_frames; /* For so many more, the output is held at its end. */
    guint clock;
};

G_DEFINE_TYPE(VprofRecorder, vprof_recorder, GTK_TYPE_BOX)

static guint ended_signal;

static char *format_output(const GString *output)
{
    g_autofree char *valid = g_utf8_make_valid(output->str, (gssize)output->len);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(valid), "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        /* A progress display goes back to the start of its line. */
        g_autofree char *whole = g_strchomp(*line);
        const char *last_return = strrchr(whole, '\r');
        *line = text_shorten(last_return != NULL ? last_return + 1 : whole, LONGEST_LINE);
    }
    return g_strjoinv("\n", lines);
}

/* The lines' heights become known over several frames. */
static gboolean hold_at_end(GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
    VprofRecorder *self = data;
    GtkAdjustment *scrolling = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
    double before = gtk_adjustment_get_value(scrolling);

    gtk_adjustment_set_value(scrolling, gtk_adjustment_get_upper(scrolling));
    gboolean has_moved = gtk_adjustment_get_value(scrolling) != before;
    self->scrolling_frames = has_moved ? FRAMES_TO_SETTLE : self->scrolling_frames - 1;
    return self->scrolling_frames > 0;
}

static void scroll_to_end(VprofRecorder *self)
{
    if (self->scrolling_frames == 0)
        gtk_widget_add_tick_callback(GTK_WIDGET(self->output_view), hold_at_end, self, NULL);
    self->scrolling_frames = FRAMES_TO_SETTLE;
}

/* Mostly it has only grown, and the lines above can keep still. */
static void replace_text(GtkTextBuffer *buffer, const char *text)
{
    g_autofree char *shown = NULL;
    g_object_get(buffer, "text", &shown, NULL);
    if (!g_str_has_prefix(text, shown)) {
        gtk_text_buffer_set_text(buffer, text, -1);
        return;
    }

    GtkTextIter end;
    gtk_text_buffer_get_end_iter(buffer, &end);
    gtk_text_buffer_insert(buffer, &end, text + strlen(shown), -1);
}

static gboolean show_output(gpointer data)
{
    VprofRecorder *self = data;
    g_autofree char *text = format_output(self->output);

    replace_text(gtk_text_view_get_buffer(self->output_view), text);
    scroll_to_end(self);
    self->refresher = 0;
    return G_SOURCE_REMOVE;
}

static void read_more(VprofRecorder *self, GInputStream *stream);

static void on_read(GObject *stream, GAsyncResult *result, gpointer data)
{
    g_autoptr(GBytes) bytes =
        g_input_stream_read_bytes_finish(G_INPUT_STREAM(stream), result, NULL);
    if (bytes == NULL || g_bytes_get_size(bytes) == 0)
        return;

    VprofRecorder *self = data;
    g_string_append_len(self->output, g_bytes_get_data(bytes, NULL),
                        (gssize)g_bytes_get_size(bytes));
    if (self->output->len > KEPT_OUTPUT)
        g_string_erase(self->output, 0, (gssize)self->output->len - KEPT_OUTPUT);
    if (self->refresher == 0)
        self->refresher = g_timeout_add(REFRESH_MILLISECONDS, show_output, self);
    read_more(self, G_INPUT_STREAM(stream));
}

/* Below the priority of drawing, which a talkative program would otherwise starve. */
static void read_more(VprofRecorder *self, GInputStream *stream)
{
    g_input_stream_read_bytes_async(stream, KEPT_OUTPUT, G_PRIORITY_DEFAULT_IDLE, self->cancellable,
                                    on_read, self);
}

static gboolean show_time(gpointer data)
{
    VprofRecorder *self = data;
    int seconds = (int)((g_get_monotonic_time() - self->started) / G_USEC_PER_SEC);
    g_autofree char *text =
        g_strdup_printf(_("Recording %s: %d:%02d"), self->title, seconds / 60, seconds % 60);
    gtk_label_set_text(self->status, text);
    return G_SOURCE_CONTINUE;
}

static void show_running(VprofRecorder *self, gboolean is_running)
{
    gtk_widget_set_visible(self->light, is_running);
    gtk_widget_set_visible(GTK_WIDGET(self->stop_button), is_running);
    gtk_widget_set_visible(self->close_button, !is_running);
}

static char *describe_end(VprofRecorder *self, GSubprocess *process)
{
    if (self->was_stopped)
        return g_strdup_printf(_("%s was stopped"), self->title);
    if (g_subprocess_get_if_signaled(process))
        return g_strdup_printf(_("%s ended by a signal: %s"), self->title,
                               g_strsignal(g_subprocess_get_term_sig(process)));
    if (!g_subprocess_get_successful(process))
        return g_strdup_printf(_("%s failed with status %d"), self->title,
                               g_subprocess_get_exit_status(process));
    return g_strdup_printf(_("%s has finished"), self->title);
}

static void on_ended(GObject *source, GAsyncResult *result, gpointer data)
{
    if (!g_subprocess_wait_finish(G_SUBPROCESS(source), result, NULL))
        return;

    VprofRecorder *self = data;
    g_autoptr(GSubprocess) process = g_steal_pointer(&self->process);
    g_autofree char *text = describe_end(self, process);

    g_clear_handle_id(&self->clock, g_source_remove);
    gtk_label_set_text(self->status, text);
    show_running(self, FALSE);
    gtk_toggle_button_set_active(self->output_switch,
                                 !self->was_stopped && !g_subprocess_get_successful(process));
    g_signal_emit(self, ended_signal, 0);
}

/* To the whole group, as a terminal does, so that a launcher's children go too. */
static void send_signal(VprofRecorder *self, int number)
{
    const char *pid = self->process != NULL ? g_subprocess_get_identifier(self->process) : NULL;
    if (pid != NULL)
        killpg((pid_t)g_ascii_strtoll(pid, NULL, 10), number);
}

static void on_stop_clicked(VprofRecorder *self)
{
    send_signal(self, self->was_stopped ? SIGKILL : SIGTERM);
    self->was_stopped = TRUE;
    gtk_button_set_label(self->stop_button, _("_Kill"));
}

static void on_close_clicked(VprofRecorder *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void let_go(VprofRecorder *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_object(&self->process);
    g_clear_handle_id(&self->refresher, g_source_remove);
    g_clear_handle_id(&self->clock, g_source_remove);
    g_clear_pointer(&self->title, g_free);
}

static void dispose(GObject *object)
{
    send_signal(VPROF_RECORDER(object), SIGTERM);
    let_go(VPROF_RECORDER(object));
    G_OBJECT_CLASS(vprof_recorder_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_string_free(VPROF_RECORDER(object)->output, TRUE);
    G_OBJECT_CLASS(vprof_recorder_parent_class)->finalize(object);
}

static void vprof_recorder_class_init(VprofRecorderClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    ended_signal = widgets_plain_signal_new("ended", VPROF_TYPE_RECORDER);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/recorder.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofRecorder, light);
    gtk_widget_class_bind_template_child(widget_class, VprofRecorder, status);
    gtk_widget_class_bind_template_child(widget_class, VprofRecorder, output_switch);
    gtk_widget_class_bind_template_child(widget_class, VprofRecorder, stop_button);
    gtk_widget_class_bind_template_child(widget_class, VprofRecorder, close_button);
    gtk_widget_class_bind_template_child(widget_class, VprofRecorder, output_view);
    gtk_widget_class_bind_template_callback(widget_class, on_stop_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_close_clicked);
}

static void vprof_recorder_init(VprofRecorder *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->output = g_string_new(NULL);
    g_signal_connect_swapped(self->output_view, "map", G_CALLBACK(scroll_to_end), self);
}

/* GIO has the window ignore SIGPIPE, which the program must not inherit. */
static void prepare_child(gpointer unused)
{
    setsid();
    signal(SIGPIPE, SIG_DFL);
}

static GSubprocess *spawn(const RecordPlan *plan, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE |
                                  G_SUBPROCESS_FLAGS_SEARCH_PATH_FROM_ENVP);
    g_subprocess_launcher_set_cwd(launcher, plan->folder);
    g_subprocess_launcher_set_environ(launcher, plan->environment);
    g_subprocess_launcher_set_child_setup(launcher, prepare_child, NULL, NULL);
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)plan->command, error);
}

gboolean vprof_recorder_start(VprofRecorder *self, const RecordPlan *plan, GError **error)
{
    GSubprocess *process = spawn(plan, error);
    if (process == NULL)
        return FALSE;

    g_autofree char *command = record_plan_describe(plan);
    let_go(self);
    self->title = g_strdup(plan->title);
    self->process = process;
    self->cancellable = g_cancellable_new();
    self->started = g_get_monotonic_time();
    self->was_stopped = FALSE;
    self->clock = g_timeout_add_seconds(1, show_time, self);
    g_string_printf(self->output, "$ %s\n", command);
    read_more(self, g_subprocess_get_stdout_pipe(process));
    g_subprocess_wait_async(process, self->cancellable, on_ended, self);

    show_time(self);
    show_output(self);
    show_running(self, TRUE);
    gtk_button_set_label(self->stop_button, _("_Stop"));
    gtk_toggle_button_set_active(self->output_switch, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    return TRUE;
}

gboolean vprof_recorder_is_running(VprofRecorder *self)
{
    return self->process != NULL;
}
