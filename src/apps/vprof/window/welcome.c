#include "apps/vprof/window/welcome.h"

#include "apps/vprof/state.h"
#include "apps/vprof/widgets/widgets.h"

enum {
    MOST_RECENT_RUNS = 5,
};

struct _VprofWelcome {
    AdwBin parent_instance;
    GtkWidget *recent_section;
    GtkListBox *recent;
};

G_DEFINE_TYPE(VprofWelcome, vprof_welcome, ADW_TYPE_BIN)

static GtkWidget *make_row(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *shown_name = g_filename_display_basename(path);
    g_autofree char *shown_folder = g_filename_display_name(folder);
    g_autofree char *title = g_markup_escape_text(shown_name, -1);
    g_autofree char *subtitle = g_markup_escape_text(shown_folder, -1);

    GtkWidget *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                     "subtitle-lines", 1, "activatable", TRUE, "action-target",
                     g_variant_new_bytestring(path), "action-name", "win.open-path", NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    return row;
}

static void list_recent_runs(VprofWelcome *self)
{
    g_auto(GStrv) paths = state_recent_runs();
    guint count = 0;

    widgets_empty_list(self->recent);
    for (char **path = paths; *path != NULL && count < MOST_RECENT_RUNS; path++) {
        if (g_file_test(*path, G_FILE_TEST_EXISTS)) {
            gtk_list_box_append(self->recent, make_row(*path));
            count++;
        }
    }
    gtk_widget_set_visible(self->recent_section, count > 0);
}

static void vprof_welcome_class_init(VprofWelcomeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/welcome.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofWelcome, recent_section);
    gtk_widget_class_bind_template_child(widget_class, VprofWelcome, recent);
}

static void vprof_welcome_init(VprofWelcome *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect(self, "map", G_CALLBACK(list_recent_runs), NULL);
}
