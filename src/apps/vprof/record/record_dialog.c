#include "apps/vprof/record/record_dialog.h"

#include "apps/vprof/state.h"
#include "apps/vprof/widgets/dialogs.h"

#include <glib/gi18n.h>

struct _VprofRecordDialog {
    AdwWindow parent_instance;
    GtkLabel *problem;
    GtkEditable *program;
    GtkEditable *arguments;
    GtkEditable *folder;
    GtkEditable *environment;
    GtkEditable *launcher;
    GtkEditable *run_folder;
    GtkEditable *rate;
    GtkEditable *events;
    GtkEditable *trigger;
    GtkEditable *counts;
    GtkCheckButton *watches_files;
    GtkCheckButton *traces_messages;

    RecordStart start;
};

G_DEFINE_TYPE(VprofRecordDialog, vprof_record_dialog, ADW_TYPE_WINDOW)

/* Each is a child in the template, and a key in the state. */
static const char *const remembered_texts[] = {"program", "arguments", "folder",  "launcher",
                                               "rate",    "events",    "trigger", "counts"};
static const char *const remembered_switches[] = {"watches_files", "traces_messages"};

static gpointer child_named(VprofRecordDialog *self, const char *name)
{
    return gtk_widget_get_template_child(GTK_WIDGET(self), VPROF_TYPE_RECORD_DIALOG, name);
}

static void recall(VprofRecordDialog *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(remembered_texts); i++) {
        g_autofree char *text = state_text(remembered_texts[i]);
        gtk_editable_set_text(child_named(self, remembered_texts[i]), text);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(remembered_switches); i++)
        gtk_check_button_set_active(child_named(self, remembered_switches[i]),
                                    state_number(remembered_switches[i], FALSE));
}

static void remember(VprofRecordDialog *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(remembered_texts); i++)
        state_set_text(remembered_texts[i],
                       gtk_editable_get_text(child_named(self, remembered_texts[i])));
    for (gsize i = 0; i < G_N_ELEMENTS(remembered_switches); i++)
        state_set_number(remembered_switches[i],
                         gtk_check_button_get_active(child_named(self, remembered_switches[i])));
}

static void on_record(VprofRecordDialog *self)
{
    RecordSettings settings = {
        .program = gtk_editable_get_text(self->program),
        .arguments = gtk_editable_get_text(self->arguments),
        .folder = gtk_editable_get_text(self->folder),
        .environment = gtk_editable_get_text(self->environment),
        .launcher = gtk_editable_get_text(self->launcher),
        .run_folder = gtk_editable_get_text(self->run_folder),
        .rate = gtk_editable_get_text(self->rate),
        .events = gtk_editable_get_text(self->events),
        .trigger = gtk_editable_get_text(self->trigger),
        .counts = gtk_editable_get_text(self->counts),
        .watches_files = gtk_check_button_get_active(self->watches_files),
        .traces_messages = gtk_check_button_get_active(self->traces_messages),
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordPlan) plan = record_plan_new(&settings, &error);

    if (plan != NULL && self->start(gtk_window_get_transient_for(GTK_WINDOW(self)), plan, &error)) {
        remember(self);
        gtk_window_close(GTK_WINDOW(self));
        return;
    }

    g_autofree char *text = g_utf8_make_valid(error->message, -1);
    gtk_label_set_text(self->problem, text);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), TRUE);
}

static void on_program_chosen(GtkWidget *owner, const char *const *paths)
{
    g_autofree char *path = g_filename_display_name(paths[0]);
    gtk_editable_set_text(VPROF_RECORD_DIALOG(owner)->program, path);
}

static void on_choose_program(VprofRecordDialog *self)
{
    dialogs_choose_files(GTK_WIDGET(self), _("Choose the Program"), on_program_chosen);
}

static void on_folder_chosen(GtkWidget *owner, const char *const *paths)
{
    g_autofree char *path = g_filename_display_name(paths[0]);
    gtk_editable_set_text(VPROF_RECORD_DIALOG(owner)->folder, path);
}

static void on_choose_folder(VprofRecordDialog *self)
{
    dialogs_choose_folder(GTK_WIDGET(self), _("Choose the Working Folder"), on_folder_chosen);
}

static void vprof_record_dialog_class_init(VprofRecordDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/record_dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, problem);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, program);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, arguments);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, folder);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, environment);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, launcher);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, run_folder);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, rate);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, events);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, trigger);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, counts);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, watches_files);
    gtk_widget_class_bind_template_child(widget_class, VprofRecordDialog, traces_messages);
    gtk_widget_class_bind_template_callback(widget_class, on_record);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_program);
    gtk_widget_class_bind_template_callback(widget_class, on_choose_folder);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void vprof_record_dialog_init(VprofRecordDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    recall(self);
}

void vprof_record_dialog_show(GtkWindow *parent, RecordStart start)
{
    VprofRecordDialog *self = g_object_new(VPROF_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);
    self->start = start;
    gtk_widget_grab_focus(GTK_WIDGET(self->program));
    gtk_window_present(GTK_WINDOW(self));
}
