#include "apps/vprof/page/playback.h"

#include "apps/vprof/widgets/widgets.h"

#include <glib/gi18n.h>

/* Zooming in so gives slow motion. */
#define SECONDS_TO_CROSS_VIEW 10.0
#define LONGEST_CLICK_PIXELS 4.0

struct _VprofPlayback {
    GtkBox parent_instance;
    GtkButton *play;
    GtkRange *slider;
    GtkLabel *time;

    VprofPage *page;
    Playhead *playhead;
    guint ticker;
    gint64 latest_tick; /* In microseconds; 0 before the first. */
};

G_DEFINE_TYPE(VprofPlayback, vprof_playback, GTK_TYPE_BOX)

static void follow(VprofPlayback *self);

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    VprofPlayback *self = VPROF_PLAYBACK(widget);
    Playhead *playhead = self->playhead;
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    double passed = self->latest_tick != 0 ? (double)(now - self->latest_tick) / G_USEC_PER_SEC : 0;
    self->latest_tick = now;

    playhead_move(playhead, playhead->cursor +
                                viewport_span(&playhead->time) * passed / SECONDS_TO_CROSS_VIEW);
    playhead->is_playing = playhead->cursor < playhead->end;
    follow(self);
    return G_SOURCE_CONTINUE;
}

static void set_ticking(VprofPlayback *self, gboolean ticks)
{
    if (ticks && self->ticker == 0) {
        self->latest_tick = 0;
        self->ticker = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
    } else if (!ticks && self->ticker != 0) {
        gtk_widget_remove_tick_callback(GTK_WIDGET(self), self->ticker);
        self->ticker = 0;
    }
}

static void show_play_button(VprofPlayback *self)
{
    gboolean is_playing = self->playhead->is_playing;
    const char *icon =
        is_playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    const char *name = is_playing ? _("Pause") : _("Play");

    /* Setting an icon replaces the button's child, and with it a click that has begun. */
    if (g_strcmp0(gtk_button_get_icon_name(self->play), icon) == 0)
        return;
    gtk_button_set_icon_name(self->play, icon);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->play), name);
    widgets_set_accessible_name(self->play, name);
}

static void follow(VprofPlayback *self)
{
    const Playhead *playhead = self->playhead;
    double elapsed = playhead->end - playhead->time.lowest;
    g_autofree char *time = playhead_format_time(playhead, playhead->cursor);

    gtk_range_set_value(self->slider,
                        elapsed > 0 ? (playhead->cursor - playhead->time.lowest) / elapsed : 0);
    gtk_label_set_text(self->time, time);
    show_play_button(self);
    set_ticking(self, playhead->is_playing && gtk_widget_get_mapped(GTK_WIDGET(self)));
    vprof_page_redraw(self->page);
}

static gboolean on_slid(VprofPlayback *self, GtkScrollType how, double part)
{
    playhead_move(self->playhead, self->playhead->time.lowest +
                                      part * (self->playhead->end - self->playhead->time.lowest));
    follow(self);
    return GDK_EVENT_STOP;
}

static void on_play(GtkWidget *widget, const char *action, GVariant *unused)
{
    Playhead *playhead = VPROF_PLAYBACK(widget)->playhead;
    playhead->is_playing = !playhead->is_playing;
    if (playhead->is_playing && playhead->cursor >= playhead->end)
        playhead_move(playhead, playhead->time.lowest);
    follow(VPROF_PLAYBACK(widget));
}

static void on_step(GtkWidget *widget, const char *action, GVariant *unused)
{
    Playhead *playhead = VPROF_PLAYBACK(widget)->playhead;
    playhead->is_playing = FALSE;
    playhead->step(playhead, strcmp(action, "playback.step") == 0);
    follow(VPROF_PLAYBACK(widget));
}

static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(vprof_playback_parent_class)->map(widget);
    follow(VPROF_PLAYBACK(widget));
}

static void unmap(GtkWidget *widget)
{
    set_ticking(VPROF_PLAYBACK(widget), FALSE);
    GTK_WIDGET_CLASS(vprof_playback_parent_class)->unmap(widget);
}

static void vprof_playback_class_init(VprofPlaybackClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->map = map;
    widget_class->unmap = unmap;

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/playback.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofPlayback, play);
    gtk_widget_class_bind_template_child(widget_class, VprofPlayback, slider);
    gtk_widget_class_bind_template_child(widget_class, VprofPlayback, time);
    gtk_widget_class_bind_template_callback(widget_class, on_slid);
    gtk_widget_class_install_action(widget_class, "playback.play", NULL, on_play);
    gtk_widget_class_install_action(widget_class, "playback.step", NULL, on_step);
    gtk_widget_class_install_action(widget_class, "playback.step-back", NULL, on_step);
}

static void vprof_playback_init(VprofPlayback *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static Chart *chart_of(VprofPage *page)
{
    return vprof_page_get_shown_view(page).chart;
}

static void on_picked(VprofPlayback *self)
{
    chart_of(self->page)->share_selection(chart_of(self->page));
    follow(self);
}

static void on_shown(VprofPage *page)
{
    Chart *chart = chart_of(page);
    guint32 before = chart->selected;

    chart->adopt_selection(chart);
    if (chart->selected != before)
        vprof_table_view_select(vprof_page_get_table_view(page), chart->selected);
}

/* A drag that went nowhere is a click, which puts the cursor there. */
static void on_drag_end(VprofPlayback *self, double across, double down, GtkGestureDrag *drag)
{
    Box plot = chart_of(self->page)->plot;
    Point start = {0};
    gtk_gesture_drag_get_start_point(drag, &start.x, &start.y);
    if (hypot(across, down) >= LONGEST_CLICK_PIXELS || !box_holds(plot, start))
        return;

    playhead_move(self->playhead, viewport_value(&self->playhead->time, plot, start.x));
    follow(self);
}

static void on_filter_clicked(VprofPlayback *self)
{
    const Viewport *time = &self->playhead->time;
    if (viewport_is_zoomed(time))
        gtk_widget_activate_action(GTK_WIDGET(self), "run.only-between", "(dd)", time->from,
                                   time->to);
    else
        gtk_widget_error_bell(GTK_WIDGET(self));
}

static void add_time_controls(VprofPlayback *self)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_object(drag, "drag-end", G_CALLBACK(on_drag_end), self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(vprof_page_get_chart_view(self->page)),
                              GTK_EVENT_CONTROLLER(drag));

    GtkWidget *button = gtk_button_new_with_mnemonic(_("_Filter to View"));
    gtk_widget_set_tooltip_text(
        button, _("After zooming in, filter all views and tables to the time in view"));
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_filter_clicked), self,
                            G_CONNECT_SWAPPED);
    vprof_page_add_control(self->page, NULL, button);
}

void playback_add_to(VprofPage *page)
{
    VprofPlayback *self = g_object_new(VPROF_TYPE_PLAYBACK, NULL);
    self->page = page;
    self->playhead = chart_of(page)->playhead;
    self->playhead->shows_cursor = TRUE;

    vprof_page_add_control(page, NULL, GTK_WIDGET(self));
    g_signal_connect_object(page, "picked", G_CALLBACK(on_picked), self, G_CONNECT_SWAPPED);
    g_signal_connect(page, "map", G_CALLBACK(on_shown), NULL);
    if (chart_of(page)->viewport != NULL)
        add_time_controls(self);
}
