#include "vprof/playback.h"

#include "vprof/widgets.h"

#include <glib/gi18n.h>

/* Zooming in so gives slow motion. */
#define SECONDS_TO_CROSS_VIEW 10.0

struct _VprofPlayback {
    GtkBox parent_instance;
    GtkButton *play;
    GtkRange *slider;
    GtkLabel *time;

    VprofPage *page;
    Scene *scene;
    guint ticker;
    gint64 latest_tick; /* In microseconds; 0 before the first. */
};

G_DEFINE_FINAL_TYPE(VprofPlayback, vprof_playback, GTK_TYPE_BOX)

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
    VprofPlayback *self = VPROF_PLAYBACK(widget);
    Scene *scene = self->scene;
    gint64 now = gdk_frame_clock_get_frame_time(clock);
    double passed = self->latest_tick != 0 ? (double)(now - self->latest_tick) / G_USEC_PER_SEC : 0;
    self->latest_tick = now;

    scene_move_cursor(scene,
                      scene->cursor + viewport_span(&scene->time) * passed / SECONDS_TO_CROSS_VIEW);
    scene->is_playing = scene->cursor < scene->tally->to;
    vprof_playback_follow(self);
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
    gboolean is_playing = self->scene->is_playing;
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

void vprof_playback_follow(VprofPlayback *self)
{
    const Scene *scene = self->scene;
    double elapsed = tally_elapsed(scene->tally);
    g_autofree char *time = scene_format_time(scene, scene->cursor);

    gtk_range_set_value(self->slider,
                        elapsed > 0 ? (scene->cursor - scene->tally->from) / elapsed : 0);
    gtk_label_set_text(self->time, time);
    show_play_button(self);
    set_ticking(self, scene->is_playing && gtk_widget_get_mapped(GTK_WIDGET(self)));
    vprof_page_redraw(self->page);
}

static gboolean on_slid(VprofPlayback *self, GtkScrollType how, double part)
{
    scene_move_cursor(self->scene,
                      self->scene->tally->from + part * tally_elapsed(self->scene->tally));
    vprof_playback_follow(self);
    return GDK_EVENT_STOP;
}

static void on_play(GtkWidget *widget, const char *action, GVariant *unused)
{
    Scene *scene = VPROF_PLAYBACK(widget)->scene;
    scene->is_playing = !scene->is_playing;
    if (scene->is_playing && scene->cursor >= scene->tally->to)
        scene_move_cursor(scene, scene->tally->from);
    vprof_playback_follow(VPROF_PLAYBACK(widget));
}

static void on_step(GtkWidget *widget, const char *action, GVariant *unused)
{
    Scene *scene = VPROF_PLAYBACK(widget)->scene;
    scene->is_playing = FALSE;
    scene_step(scene, strcmp(action, "playback.step") == 0);
    vprof_playback_follow(VPROF_PLAYBACK(widget));
}

static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(vprof_playback_parent_class)->map(widget);
    vprof_playback_follow(VPROF_PLAYBACK(widget));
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

GtkWidget *vprof_playback_new(VprofPage *page, Scene *scene)
{
    VprofPlayback *self = g_object_new(VPROF_TYPE_PLAYBACK, NULL);
    self->page = page;
    self->scene = scene;
    scene->shows_cursor = TRUE;
    return GTK_WIDGET(self);
}
