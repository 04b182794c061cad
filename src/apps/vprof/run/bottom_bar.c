#include "apps/vprof/run/bottom_bar.h"

#include "apps/vprof/run/chips.h"
#include "apps/vprof/run/timeline_view.h"
#include "apps/vprof/state.h"
#include "apps/vprof/widgets/widgets.h"
#include "model/abbreviation.h"
#include "query/filter_edits.h"

enum {
    NARROWEST_WITH_PANEL = 1040,
    LONGEST_NAME = 400,
    LONGEST_SHOWN_NAME = 34,
    UNREMARKED_WAIT_MILLISECONDS = 200,
};

struct _VprofBottomBar {
    GtkBox parent_instance;
    GtkToggleButton *timeline_switch;
    GtkCheckButton *threads_switch;
    GtkBox *chips;
    GtkWidget *busy_label;
    GtkWidget *selection;
    GtkLabel *routine;
    GtkToggleButton *panel_switch;
    VprofTimelineView *timeline;

    Run *run;
    Filter *filter_of_chips;
    guint busy_timer;
    gboolean has_selection;
    gboolean has_panel;
};

G_DEFINE_TYPE(VprofBottomBar, vprof_bottom_bar, GTK_TYPE_BOX)

static guint edited_signal;
static guint toggled_signal;

/* Folded stacks, for one, have none. */
static gboolean has_time(VprofBottomBar *self)
{
    return self->run != NULL && self->run->profile->duration > 0;
}

static void show_or_hide_timeline(VprofBottomBar *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->timeline),
                           has_time(self) && gtk_toggle_button_get_active(self->timeline_switch));
}

/* The routine's panel has the same buttons. */
static void show_or_hide_selection(VprofBottomBar *self)
{
    gtk_widget_set_visible(self->selection, self->has_selection && !self->has_panel);
}

static void show_timeline(VprofBottomBar *self)
{
    show_or_hide_timeline(self);
    vprof_timeline_view_show(self->timeline, self->run,
                             gtk_check_button_get_active(self->threads_switch));
}

static void on_edited(VprofBottomBar *self)
{
    g_signal_emit(self, edited_signal, 0);
}

static void on_threads_toggled(VprofBottomBar *self)
{
    show_timeline(self);
    g_signal_emit(self, toggled_signal, 0);
}

static void on_timeline_toggled(VprofBottomBar *self)
{
    GtkWidget *paned = gtk_widget_get_parent(GTK_WIDGET(self));
    state_set_number(STATE_SHOWS_TIMELINE, gtk_toggle_button_get_active(self->timeline_switch));
    show_or_hide_timeline(self);
    if (GTK_IS_PANED(paned))
        gtk_paned_set_position(GTK_PANED(paned), -1);
}

static void on_panel_clicked(VprofBottomBar *self)
{
    state_set_number(STATE_SHOWS_PANEL, gtk_toggle_button_get_active(self->panel_switch));
    g_signal_emit(self, toggled_signal, 0);
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&VPROF_BOTTOM_BAR(object)->busy_timer, g_source_remove);
    G_OBJECT_CLASS(vprof_bottom_bar_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    VprofBottomBar *self = VPROF_BOTTOM_BAR(object);
    g_clear_pointer(&self->run, run_unref);
    g_clear_pointer(&self->filter_of_chips, filter_free);
    G_OBJECT_CLASS(vprof_bottom_bar_parent_class)->finalize(object);
}

static void vprof_bottom_bar_class_init(VprofBottomBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    edited_signal = widgets_plain_signal_new("edited", VPROF_TYPE_BOTTOM_BAR);
    toggled_signal = widgets_plain_signal_new("toggled", VPROF_TYPE_BOTTOM_BAR);

    g_type_ensure(VPROF_TYPE_TIMELINE_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/bottom_bar.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, timeline_switch);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, threads_switch);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, chips);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, busy_label);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, selection);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, routine);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, panel_switch);
    gtk_widget_class_bind_template_child(widget_class, VprofBottomBar, timeline);
    gtk_widget_class_bind_template_callback(widget_class, on_edited);
    gtk_widget_class_bind_template_callback(widget_class, on_threads_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_timeline_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_panel_clicked);
}

static void vprof_bottom_bar_init(VprofBottomBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_toggle_button_set_active(self->timeline_switch, state_number(STATE_SHOWS_TIMELINE, TRUE));
}

void vprof_bottom_bar_show_run(VprofBottomBar *self, Run *run)
{
    const Timeline *timeline = run->timeline;
    gboolean is_first = self->run == NULL;
    gboolean has_threads = FALSE;
    for (guint i = 0; i < timeline->rows->len; i++)
        has_threads |= timeline_row(timeline, i)->kind == TIMELINE_ROW_THREAD;

    run_ref(run);
    g_clear_pointer(&self->run, run_unref);
    self->run = run;
    gtk_widget_set_visible(GTK_WIDGET(self->threads_switch), has_threads && has_time(self));
    gtk_widget_set_visible(GTK_WIDGET(self->timeline_switch), has_time(self));
    if (is_first)
        gtk_check_button_set_active(self->threads_switch, run->profile->processes->len == 1 ||
                                                              run->query->filter->threads->len);
    show_timeline(self);
}

void vprof_bottom_bar_show_place(VprofBottomBar *self, const Place *place)
{
    if (self->filter_of_chips == NULL || !filter_equals(self->filter_of_chips, place->filter)) {
        g_clear_pointer(&self->filter_of_chips, filter_free);
        self->filter_of_chips = filter_copy(place->filter);
        chips_show(self->chips, place->filter, has_time(self));
    }
    vprof_timeline_view_set_filter(self->timeline, place->filter);

    chips_show_hint(self->chips, place->site.function == NO_ID);
    self->has_selection = place->site.function != NO_ID;
    show_or_hide_selection(self);
    if (place->site.function != NO_ID) {
        const Function *function = code_function(self->run->profile->code, place->site.function);
        g_autofree char *name = text_shorten(function->name, LONGEST_NAME);
        g_autofree char *shown = abbreviate_to(function->name, LONGEST_SHOWN_NAME);
        gtk_label_set_text(self->routine, shown);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->routine), name);
    }
}

static gboolean admit_wait(gpointer data)
{
    VprofBottomBar *self = data;
    gtk_widget_set_visible(self->busy_label, TRUE);
    self->busy_timer = 0;
    return G_SOURCE_REMOVE;
}

void vprof_bottom_bar_show_busy(VprofBottomBar *self, gboolean is_busy)
{
    g_clear_handle_id(&self->busy_timer, g_source_remove);
    if (is_busy)
        self->busy_timer = g_timeout_add(UNREMARKED_WAIT_MILLISECONDS, admit_wait, self);
    else
        gtk_widget_set_visible(self->busy_label, FALSE);
}

const Filter *vprof_bottom_bar_get_filter(VprofBottomBar *self)
{
    return vprof_timeline_view_get_filter(self->timeline);
}

void vprof_bottom_bar_fit(VprofBottomBar *self, int width, int height)
{
    vprof_timeline_view_fit(self->timeline, height);
    gtk_toggle_button_set_active(self->panel_switch,
                                 state_number(STATE_SHOWS_PANEL, width >= NARROWEST_WITH_PANEL));
}

gboolean vprof_bottom_bar_offer_panel(VprofBottomBar *self, gboolean offers)
{
    gtk_widget_set_sensitive(GTK_WIDGET(self->panel_switch), offers);
    self->has_panel = offers && gtk_toggle_button_get_active(self->panel_switch);
    show_or_hide_selection(self);
    return self->has_panel;
}

void vprof_bottom_bar_focus_timeline(VprofBottomBar *self)
{
    gtk_toggle_button_set_active(self->timeline_switch, TRUE);
    gtk_widget_grab_focus(gtk_widget_get_first_child(GTK_WIDGET(self->timeline)));
}
