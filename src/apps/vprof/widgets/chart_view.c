#include "apps/vprof/widgets/chart_view.h"

#include "apps/vprof/background.h"
#include "apps/vprof/widgets/context_menu.h"
#include "apps/vprof/widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define WHEEL_ZOOM 1.3
#define WHEEL_PAN 0.05
#define KEY_PAN 0.25
#define DRAG_THRESHOLD 4.0
#define COPY_SCALE 2

struct _VprofChartView {
    GtkDrawingArea parent_instance;
    Chart *chart;
    gboolean leaves_wheel_alone;
    gboolean is_dragging;
    Point dragged_so_far;
    Point last_mouse; /* GTK repeats motion after a redraw, which must not undo a key's step. */
};

G_DEFINE_TYPE(VprofChartView, vprof_chart_view, GTK_TYPE_DRAWING_AREA)

static guint picked_signal;
static guint activated_signal;

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer unused)
{
    g_auto(Canvas) canvas = {0};
    widgets_init_canvas(area, &canvas, cr);
    chart_draw(VPROF_CHART_VIEW(area)->chart, &canvas, width, height);
}

static void redraw(VprofChartView *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(VprofChartView *self, double x, double y)
{
    if (self->is_dragging || (x == self->last_mouse.x && y == self->last_mouse.y))
        return;

    self->last_mouse = (Point){x, y};
    chart_point_at(self->chart, self->last_mouse);
    gboolean is_over_item = self->chart->kind->item_at(self->chart, self->last_mouse) != NO_ID;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), is_over_item ? "pointer" : NULL);
    redraw(self);
}

static void on_leave(VprofChartView *self)
{
    self->chart->has_pointer = FALSE;
    self->last_mouse = (Point){NAN, NAN};
    redraw(self);
}

static void pick_at(GtkWidget *widget, double x, double y)
{
    VprofChartView *self = VPROF_CHART_VIEW(widget);
    self->chart->selected = self->chart->kind->item_at(self->chart, (Point){x, y});
    g_signal_emit(self, picked_signal, 0);
    redraw(self);
}

static void on_released(VprofChartView *self, int click_count, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (self->is_dragging)
        return;

    pick_at(GTK_WIDGET(self), x, y);
    if (click_count == 2)
        g_signal_emit(self, activated_signal, 0);
    redraw(self);
}

static void on_drag_begin(VprofChartView *self)
{
    self->is_dragging = FALSE;
    self->dragged_so_far = (Point){0, 0};
}

static void on_drag_update(VprofChartView *self, double x, double y)
{
    if (self->chart->viewport == NULL || (!self->is_dragging && hypot(x, y) < DRAG_THRESHOLD))
        return;

    self->is_dragging = TRUE;
    self->chart->has_pointer = FALSE;
    chart_drag(self->chart, (Point){x - self->dragged_so_far.x, y - self->dragged_so_far.y});
    self->dragged_so_far = (Point){x, y};
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
    redraw(self);
}

static void on_drag_end(VprofChartView *self)
{
    self->is_dragging = FALSE;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), NULL);
}

static gboolean on_scroll(VprofChartView *self, double sideways, double down)
{
    if (self->chart->viewport == NULL || self->leaves_wheel_alone)
        return GDK_EVENT_PROPAGATE;

    chart_zoom(self->chart, pow(WHEEL_ZOOM, -CLAMP(down, -3, 3)));
    viewport_pan(self->chart->viewport, CLAMP(sideways, -3, 3) * WHEEL_PAN);
    redraw(self);
    return GDK_EVENT_STOP;
}

static void step(VprofChartView *self, ChartStep direction)
{
    self->chart->kind->step(self->chart, direction);
    g_signal_emit(self, picked_signal, 0);

    g_autoptr(Readout) readout = chart_read_out(self->chart);
    g_autofree char *text = readout != NULL ? readout_as_text(readout) : g_strdup("");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                   -1);
}

static void move_sideways(VprofChartView *self, ChartStep direction, GdkModifierType modifiers)
{
    if ((modifiers & GDK_SHIFT_MASK) && self->chart->viewport != NULL)
        viewport_pan(self->chart->viewport, direction == CHART_STEP_LEFT ? -KEY_PAN : KEY_PAN);
    else
        step(self, direction);
}

static gboolean on_key(VprofChartView *self, guint key, guint code, GdkModifierType modifiers)
{
    if (modifiers & GDK_ALT_MASK)
        return GDK_EVENT_PROPAGATE;

    switch (key) {
    case GDK_KEY_Left:
        move_sideways(self, CHART_STEP_LEFT, modifiers);
        break;
    case GDK_KEY_Right:
        move_sideways(self, CHART_STEP_RIGHT, modifiers);
        break;
    case GDK_KEY_Up:
        step(self, CHART_STEP_UP);
        break;
    case GDK_KEY_Down:
        step(self, CHART_STEP_DOWN);
        break;
    case GDK_KEY_Return:
    case GDK_KEY_KP_Enter:
        g_signal_emit(self, activated_signal, 0);
        break;
    case GDK_KEY_Escape:
        self->chart->has_pointer = FALSE;
        self->chart->selected = NO_ID;
        g_signal_emit(self, picked_signal, 0);
        break;
    default:
        if (!widgets_zoom_by_key(self->chart, key))
            return GDK_EVENT_PROPAGATE;
    }
    redraw(self);
    return GDK_EVENT_STOP;
}

/* On white, since it is on its way into a document. */
static void on_copy(GtkWidget *widget, const char *action, GVariant *unused)
{
    Chart *chart = VPROF_CHART_VIEW(widget)->chart;
    int width = COPY_SCALE * (int)chart->bounds.width;
    int height = COPY_SCALE * (int)chart->bounds.height;
    cairo_surface_t *picture = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    cairo_t *cr = cairo_create(picture);
    g_auto(Canvas) canvas = {0};

    cairo_scale(cr, COPY_SCALE, COPY_SCALE);
    canvas_init(&canvas, cr, &theme_light);
    canvas_fill(&canvas, chart->bounds, theme_light.background);
    chart->has_pointer = FALSE;
    chart_draw(chart, &canvas, chart->bounds.width, chart->bounds.height);
    cairo_destroy(cr);
    cairo_surface_flush(picture);

    gsize stride = cairo_image_surface_get_stride(picture);
    g_autoptr(GBytes) pixels =
        g_bytes_new_with_free_func(cairo_image_surface_get_data(picture), stride * height,
                                   (GDestroyNotify)cairo_surface_destroy, picture);
    g_autoptr(GdkTexture) texture =
        gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, pixels, stride);
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(widget), texture);
    widgets_toast(widget, _("Copied the chart"));
    gtk_widget_queue_draw(widget);
}

static void finalize(GObject *object)
{
    background_release(VPROF_CHART_VIEW(object)->chart, (GDestroyNotify)chart_free);
    G_OBJECT_CLASS(vprof_chart_view_parent_class)->finalize(object);
}

static void vprof_chart_view_class_init(VprofChartViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "chart");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "chart.copy", NULL, on_copy);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_c, GDK_CONTROL_MASK,
                                        "chart.copy", NULL);
    picked_signal = widgets_plain_signal_new("picked", VPROF_TYPE_CHART_VIEW);
    activated_signal = widgets_plain_signal_new("activated", VPROF_TYPE_CHART_VIEW);
}

static gpointer add_controller(VprofChartView *self, gpointer controller)
{
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
    return controller;
}

static void vprof_chart_view_init(VprofChartView *self)
{
    self->last_mouse = (Point){NAN, NAN};
    gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    widgets_redraw_with_style(self);
    context_menu_add(GTK_WIDGET(self), pick_at, _("_Copy the Chart"), "chart.copy");

    gpointer motion = add_controller(self, gtk_event_controller_motion_new());
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);

    /* The controller that is added last sees an event first: the click must see the drag unended.
     */
    gpointer drag = add_controller(self, gtk_gesture_drag_new());
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    g_signal_connect_swapped(add_controller(self, gtk_gesture_click_new()), "released",
                             G_CALLBACK(on_released), self);

    gpointer wheel = add_controller(
        self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES));
    g_signal_connect_swapped(wheel, "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(add_controller(self, gtk_event_controller_key_new()), "key-pressed",
                             G_CALLBACK(on_key), self);
    g_signal_connect_swapped(add_controller(self, gtk_event_controller_focus_new()), "leave",
                             G_CALLBACK(on_leave), self);
}

VprofChartView *vprof_chart_view_new(Chart *chart, const char *accessible_name)
{
    VprofChartView *self = g_object_new(VPROF_TYPE_CHART_VIEW, NULL);
    self->chart = chart;
    widgets_set_accessible_name(self, accessible_name);
    return self;
}

Chart *vprof_chart_view_get_chart(VprofChartView *self)
{
    return self->chart;
}

void vprof_chart_view_leave_wheel_alone(VprofChartView *self)
{
    self->leaves_wheel_alone = TRUE;
}
