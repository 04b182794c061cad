#include "apps/vprof/window/header.h"

#include "apps/vprof/widgets/widgets.h"
#include "query/job_account.h"

#include <glib/gi18n.h>

enum {
    LONGEST_TITLE = 200,
    LONGEST_METRIC = 22,
};

struct _VprofHeader {
    AdwBin parent_instance;
    AdwWindowTitle *title;
    GtkWidget *history_buttons;
    GtkWidget *run_buttons;
    GtkDropDown *metric_choice;
    GtkToggleButton *own_code_switch;
    GtkWidget *warnings_button;
    AdwButtonContent *warnings_content;

    GPtrArray *metric_names; /* In the order of the choices. */
    GSimpleAction *runtime_action;
    gboolean is_updating;
};

G_DEFINE_TYPE(VprofHeader, vprof_header, ADW_TYPE_BIN)

static void on_metric_chosen(VprofHeader *self)
{
    guint chosen = gtk_drop_down_get_selected(self->metric_choice);
    if (!self->is_updating && chosen < self->metric_names->len)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.event", "^ay",
                                   g_ptr_array_index(self->metric_names, chosen));
}

static void on_own_code_clicked(GtkWidget *self)
{
    gtk_widget_activate_action(self, "win.own-code", NULL);
}

static void on_runtime_toggled(GtkWidget *self, GVariant *shows)
{
    gtk_widget_activate_action_variant(self, "win.show-runtime", shows);
}

static gboolean lists_metrics_of(VprofHeader *self, const Profile *profile)
{
    for (guint i = 0; i < MIN(self->metric_names->len, profile->metrics->len); i++) {
        if (strcmp(self->metric_names->pdata[i], profile_metric(profile, i)->name) != 0)
            return FALSE;
    }
    return self->metric_names->len == profile->metrics->len;
}

static void list_metrics(VprofHeader *self, const Profile *profile)
{
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    g_ptr_array_set_size(self->metric_names, 0);

    for (guint id = 0; id < profile->metrics->len; id++) {
        const Metric *metric = profile_metric(profile, id);
        g_ptr_array_add(self->metric_names, g_strdup(metric->name));
        gtk_string_list_take(titles, text_shorten(metric_title(metric), LONGEST_METRIC));
    }
    gtk_drop_down_set_model(self->metric_choice, G_LIST_MODEL(titles));
    gtk_widget_set_visible(GTK_WIDGET(self->metric_choice), profile->metrics->len > 1);
}

static void show_metrics(VprofHeader *self, const Profile *profile, const Filter *filter)
{
    guint chosen = 0;
    self->is_updating = TRUE;
    if (!lists_metrics_of(self, profile))
        list_metrics(self, profile);

    for (guint i = 0; filter->metric != NULL && i < self->metric_names->len; i++) {
        if (g_ascii_strcasecmp(filter->metric, self->metric_names->pdata[i]) == 0)
            chosen = i;
    }
    gtk_drop_down_set_selected(self->metric_choice, chosen);
    self->is_updating = FALSE;
}

static void show_warnings(VprofHeader *self, guint count)
{
    g_autofree char *text = g_strdup_printf(ngettext("%u Warning", "%u Warnings", count), count);
    g_autofree char *number = g_strdup_printf("%u", count);
    adw_button_content_set_label(self->warnings_content, number);
    gtk_widget_set_tooltip_text(self->warnings_button, text);
    widgets_set_accessible_name(self->warnings_button, text);
    gtk_widget_set_visible(self->warnings_button, count > 0);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(VPROF_HEADER(object)->metric_names);
    g_object_unref(VPROF_HEADER(object)->runtime_action);
    G_OBJECT_CLASS(vprof_header_parent_class)->finalize(object);
}

static void vprof_header_class_init(VprofHeaderClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/header.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, title);
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, history_buttons);
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, run_buttons);
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, metric_choice);
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, own_code_switch);
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, warnings_button);
    gtk_widget_class_bind_template_child(widget_class, VprofHeader, warnings_content);
    gtk_widget_class_bind_template_callback(widget_class, on_metric_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_own_code_clicked);
}

static void vprof_header_init(VprofHeader *self)
{
    self->metric_names = g_ptr_array_new_with_free_func(g_free);
    gtk_widget_init_template(GTK_WIDGET(self));

    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    self->runtime_action =
        g_simple_action_new_stateful("runtime", NULL, g_variant_new_boolean(FALSE));
    g_signal_connect_swapped(self->runtime_action, "change-state", G_CALLBACK(on_runtime_toggled),
                             self);
    g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(self->runtime_action));
    gtk_widget_insert_action_group(GTK_WIDGET(self), "header", G_ACTION_GROUP(group));
}

void vprof_header_show(VprofHeader *self, VprofRunView *run_view, const char *subtitle)
{
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
    gtk_widget_set_visible(self->history_buttons, run_view != NULL);
    gtk_widget_set_visible(self->run_buttons, run_view != NULL);
    g_simple_action_set_enabled(self->runtime_action, run_view != NULL);
    adw_window_title_set_subtitle(self->title, subtitle);
    if (run_view == NULL) {
        adw_window_title_set_title(self->title, "VProf");
        gtk_window_set_title(window, "VProf");
        return;
    }

    const Run *run = vprof_run_view_get_run(run_view);
    const Filter *filter = vprof_run_view_get_place(run_view)->filter;
    const char *name = query_run_name(run->query);
    g_autofree char *program = text_shorten(*name != '\0' ? name : subtitle, LONGEST_TITLE);
    g_autofree char *window_title = g_strdup_printf("%s – VProf", program);
    adw_window_title_set_title(self->title, program);
    if (strcmp(program, subtitle) == 0)
        adw_window_title_set_subtitle(self->title, NULL);
    gtk_window_set_title(window, window_title);
    show_metrics(self, run->profile, filter);
    gtk_toggle_button_set_active(self->own_code_switch, filter->only_own_code);
    gtk_widget_set_visible(GTK_WIDGET(self->own_code_switch), run->profile->metrics->len > 0);
    g_simple_action_set_state(self->runtime_action, g_variant_new_boolean(filter->shows_runtime));
    show_warnings(self, run->profile->warnings->len);
}
