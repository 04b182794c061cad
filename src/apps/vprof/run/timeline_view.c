#include "apps/vprof/run/timeline_view.h"

#include "apps/vprof/widgets/widgets.h"
#include "query/filter_edits.h"

#include <math.h>

#define DRAG_THRESHOLD 4.0
#define EDGE_GRIP 5.0
#define WHEEL_ZOOM 1.3
#define WHEEL_PAN 0.05
#define SHARE_OF_WINDOW 0.17

enum {
    FEWEST_ROWS = 2,
};

struct _VprofTimelineView {
    GtkBox parent_instance;
    GtkWidget *area;
    GtkWidget *scrollbar;
    GtkAdjustment *scrolling; /* In rows. */

    Run *run;
    TimelineChart *chart;
    Filter *filter;

    double pointer_x;
    Point drag_start;
    gboolean is_dragging;
    double anchor_time; /* The end of the range that stays while the other moves, or NAN. */
    guint anchor_row;   /* Likewise, or NO_ID. */
};

G_DEFINE_TYPE(VprofTimelineView, vprof_timeline_view, GTK_TYPE_BOX)

static guint edited_signal;

static Chart *chart_of(VprofTimelineView *self)
{
    return &self->chart->chart;
}

static void redraw(VprofTimelineView *self)
{
    gtk_widget_queue_draw(self->area);
}

static void finish_edit(VprofTimelineView *self)
{
    redraw(self);
    g_signal_emit(self, edited_signal, 0);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    VprofTimelineView *self = data;
    g_auto(Canvas) canvas = {0};
    widgets_init_canvas(area, &canvas, cr);

    self->chart->first_row = (guint)gtk_adjustment_get_value(self->scrolling);
    chart_draw(chart_of(self), &canvas, width, height);
}

static void update_scrolling(VprofTimelineView *self)
{
    guint count = self->chart->rows->len;
    guint fitting = MIN(timeline_chart_rows_fitting(gtk_widget_get_height(self->area)), count);

    gtk_adjustment_configure(self->scrolling, gtk_adjustment_get_value(self->scrolling), 0, count,
                             1, fitting, fitting);
    gtk_widget_set_opacity(self->scrollbar, fitting < count ? 1 : 0);
}

static void keep_times(VprofTimelineView *self, double first, double second)
{
    const Timeline *timeline = self->run->timeline;
    filter_clear(self->filter, FILTER_PART_TIME);
    if (first != second && fmin(first, second) > timeline->from)
        self->filter->from = fmin(first, second);
    if (first != second && fmax(first, second) < timeline->to)
        self->filter->to = fmax(first, second);
}

/* A process is picked if the filter keeps all of it. */
static gboolean is_picked(VprofTimelineView *self, const TimelineRow *row)
{
    if (!filter_limits_processes(self->filter) || row->kind == TIMELINE_ROW_ALL ||
        !timeline_row_is_kept(row, self->filter))
        return FALSE;

    for (guint i = 0; row->thread == NULL && i < row->process->threads->len; i++) {
        if (!filter_keeps_thread(self->filter, g_ptr_array_index(row->process->threads, i)))
            return FALSE;
    }
    return TRUE;
}

static void keep_rows(VprofTimelineView *self, guint first, guint second)
{
    g_autoptr(GArray) picks = g_array_new(FALSE, FALSE, sizeof(FilterPick));

    for (guint i = MIN(first, second); i <= MAX(first, second); i++) {
        const TimelineRow *row = g_ptr_array_index(self->chart->rows, i);
        if (row->kind != TIMELINE_ROW_ALL)
            g_array_append_vals(picks, &(FilterPick){row->process, row->thread}, 1);
    }
    filter_keep_picks(self->filter, self->run->profile, picks);
}

static void toggle_row(VprofTimelineView *self, guint position)
{
    const TimelineRow *toggled = g_ptr_array_index(self->chart->rows, position);
    gboolean adds = !is_picked(self, toggled);
    g_autoptr(GArray) picks = g_array_new(FALSE, FALSE, sizeof(FilterPick));

    for (guint i = 0; toggled->kind != TIMELINE_ROW_ALL && i < self->run->timeline->rows->len;
         i++) {
        const TimelineRow *row = timeline_row(self->run->timeline, i);
        gboolean overlaps =
            row->process == toggled->process && (row->thread == NULL || toggled->thread == NULL);
        gboolean is_in_picked_process =
            row->thread != NULL && row->process != toggled->process &&
            is_picked(self, &(TimelineRow){.kind = row->kind, .process = row->process});
        if (row == toggled ? adds : !overlaps && !is_in_picked_process && is_picked(self, row))
            g_array_append_vals(picks, &(FilterPick){row->process, row->thread}, 1);
    }
    filter_keep_picks(self->filter, self->run->profile, picks);
}

/* As in any list. Picking the only picked row again lets go of it. */
static void pick_row(VprofTimelineView *self, guint position, GdkModifierType modifiers)
{
    if ((modifiers & GDK_SHIFT_MASK) && self->anchor_row < self->chart->rows->len) {
        keep_rows(self, self->anchor_row, position);
        return;
    }

    g_autoptr(Filter) before = filter_copy(self->filter);
    self->anchor_row = position;
    if (modifiers & GDK_CONTROL_MASK)
        toggle_row(self, position);
    else
        keep_rows(self, position, position);
    if (filter_equals(before, self->filter))
        filter_clear(self->filter, FILTER_PART_PROCESSES);
}

/* If `x` is on one edge of the range, the time of the other. Otherwise NAN. */
static double opposite_edge(VprofTimelineView *self, double x)
{
    double from = fmax(self->filter->from, self->run->timeline->from);
    double to = fmin(self->filter->to, self->run->timeline->to);
    Box plot = chart_of(self)->plot;

    if (!filter_limits_time(self->filter))
        return NAN;
    if (fabs(viewport_x(&self->chart->seconds, plot, from) - x) <= EDGE_GRIP)
        return to;
    return fabs(viewport_x(&self->chart->seconds, plot, to) - x) <= EDGE_GRIP ? from : NAN;
}

static gboolean is_on_labels(VprofTimelineView *self, double x)
{
    return x < chart_of(self)->plot.x - EDGE_GRIP;
}

static void on_motion(VprofTimelineView *self, double x, double y)
{
    self->pointer_x = x;
    const char *over_plot = isnan(opposite_edge(self, x)) ? "text" : "col-resize";
    gtk_widget_set_cursor_from_name(self->area, is_on_labels(self, x) ? "pointer" : over_plot);
}

static void on_drag_begin(VprofTimelineView *self, double x, double y)
{
    double edge = opposite_edge(self, x);
    self->drag_start = (Point){x, y};
    self->is_dragging = FALSE;
    self->anchor_time = isnan(edge) ? timeline_chart_time_at(self->chart, x) : edge;
    gtk_widget_grab_focus(self->area);
}

static void on_drag_update(VprofTimelineView *self, double x, double y)
{
    Point start = self->drag_start;
    self->is_dragging |= fabs(is_on_labels(self, start.x) ? y : x) >= DRAG_THRESHOLD;
    if (!self->is_dragging)
        return;

    if (is_on_labels(self, start.x))
        keep_rows(self, timeline_chart_row_at(self->chart, start.y),
                  timeline_chart_row_at(self->chart, start.y + y));
    else
        keep_times(self, self->anchor_time, timeline_chart_time_at(self->chart, start.x + x));
    redraw(self);
}

static void on_drag_end(VprofTimelineView *self, double x, double y, GtkEventController *drag)
{
    guint32 row = chart_of(self)->kind->item_at(chart_of(self), self->drag_start);

    if (!self->is_dragging && !is_on_labels(self, self->drag_start.x))
        filter_clear(self->filter, FILTER_PART_TIME);
    else if (!self->is_dragging && row != NO_ID)
        pick_row(self, row, gtk_event_controller_get_current_event_state(drag));
    self->is_dragging = FALSE;
    self->anchor_time = NAN;
    finish_edit(self);
}

static gboolean on_scroll(VprofTimelineView *self, double sideways, double down,
                          GtkEventController *wheel)
{
    GdkModifierType modifiers = gtk_event_controller_get_current_event_state(wheel);
    Viewport *seconds = &self->chart->seconds;

    if (modifiers & GDK_CONTROL_MASK)
        viewport_zoom(seconds, pow(WHEEL_ZOOM, -down),
                      timeline_chart_time_at(self->chart, self->pointer_x));
    else if (modifiers & GDK_SHIFT_MASK)
        sideways += down;
    else
        gtk_adjustment_set_value(self->scrolling, gtk_adjustment_get_value(self->scrolling) + down);
    viewport_pan(seconds, sideways * WHEEL_PAN);
    redraw(self);
    return GDK_EVENT_STOP;
}

static void move_cursor(VprofTimelineView *self, ChartStep direction, gboolean extends)
{
    if (!extends)
        self->anchor_time = NAN;
    else if (isnan(self->anchor_time))
        self->anchor_time = fmax(self->chart->cursor, self->chart->seconds.from);

    chart_of(self)->kind->step(chart_of(self), direction);
    if (extends) {
        keep_times(self, self->anchor_time, self->chart->cursor);
        finish_edit(self);
    }
}

static void move_among_rows(VprofTimelineView *self, ChartStep direction)
{
    Chart *chart = chart_of(self);
    chart->kind->step(chart, direction);
    gtk_adjustment_clamp_page(self->scrolling, chart->selected, chart->selected + 1);

    g_autofree char *label = timeline_row_label(self->chart->rows->pdata[chart->selected]);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   label, -1);
}

static gboolean on_key(VprofTimelineView *self, guint key, guint code, GdkModifierType modifiers)
{
    Chart *chart = chart_of(self);
    if (modifiers & GDK_ALT_MASK)
        return GDK_EVENT_PROPAGATE;

    if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
        move_cursor(self, key == GDK_KEY_Left ? CHART_STEP_LEFT : CHART_STEP_RIGHT,
                    (modifiers & GDK_SHIFT_MASK) != 0);
    } else if (key == GDK_KEY_Up || key == GDK_KEY_Down) {
        move_among_rows(self, key == GDK_KEY_Up ? CHART_STEP_UP : CHART_STEP_DOWN);
    } else if (key == GDK_KEY_space && chart->selected != NO_ID) {
        pick_row(self, chart->selected, modifiers);
        finish_edit(self);
    } else if (key == GDK_KEY_Escape) {
        filter_clear(self->filter, FILTER_PART_TIME | FILTER_PART_PROCESSES);
        finish_edit(self);
    } else if (!widgets_zoom_by_key(chart, key)) {
        return GDK_EVENT_PROPAGATE;
    }
    redraw(self);
    return GDK_EVENT_STOP;
}

static void on_focus_left(VprofTimelineView *self)
{
    chart_of(self)->selected = NO_ID;
    self->chart->cursor = NAN;
    redraw(self);
}

static gboolean on_query_tooltip(VprofTimelineView *self, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
    g_autoptr(Readout) readout = chart_of(self)->kind->read_out(chart_of(self), (Point){x, y});
    if (readout == NULL || by_keyboard || self->is_dragging)
        return FALSE;

    g_autofree char *text = readout_as_text(readout);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

static void forget_run(VprofTimelineView *self)
{
    if (self->chart != NULL)
        chart_free(chart_of(self));
    g_clear_pointer(&self->run, run_unref);
}

static void finalize(GObject *object)
{
    forget_run(VPROF_TIMELINE_VIEW(object));
    filter_free(VPROF_TIMELINE_VIEW(object)->filter);
    G_OBJECT_CLASS(vprof_timeline_view_parent_class)->finalize(object);
}

static void vprof_timeline_view_class_init(VprofTimelineViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    edited_signal = widgets_plain_signal_new("edited", VPROF_TYPE_TIMELINE_VIEW);

    gtk_widget_class_set_template_from_resource(widget_class, "/org/vprof/VProf/timeline_view.ui");
    gtk_widget_class_bind_template_child(widget_class, VprofTimelineView, area);
    gtk_widget_class_bind_template_child(widget_class, VprofTimelineView, scrollbar);
    gtk_widget_class_bind_template_child(widget_class, VprofTimelineView, scrolling);
    gtk_widget_class_bind_template_callback(widget_class, redraw);
    gtk_widget_class_bind_template_callback(widget_class, update_scrolling);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_key);
    gtk_widget_class_bind_template_callback(widget_class, on_focus_left);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void vprof_timeline_view_init(VprofTimelineView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->filter = filter_new();
    self->anchor_time = NAN;
    self->anchor_row = NO_ID;
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    widgets_redraw_with_style(self->area);
}

void vprof_timeline_view_show(VprofTimelineView *self, Run *run, gboolean shows_threads)
{
    TimelineChart *chart = timeline_chart_new(run->timeline, shows_threads);
    const TimelineChart *old = self->chart;

    chart->filter = self->filter;
    if (old != NULL) {
        chart->chart.bounds = old->chart.bounds;
        chart->chart.plot = old->chart.plot;
        chart->chart.selected =
            old->chart.selected < chart->rows->len ? old->chart.selected : NO_ID;
        chart->row_height = old->row_height;
        chart->cursor = old->cursor;
        if (viewport_is_zoomed(&old->seconds))
            viewport_show(&chart->seconds, old->seconds.from, old->seconds.to);
    }

    run_ref(run);
    forget_run(self);
    self->run = run;
    self->chart = chart;
    update_scrolling(self);
    chart->first_row = (guint)gtk_adjustment_get_value(self->scrolling);
    redraw(self);
}

const Filter *vprof_timeline_view_get_filter(VprofTimelineView *self)
{
    return self->filter;
}

void vprof_timeline_view_set_filter(VprofTimelineView *self, const Filter *filter)
{
    if (self->is_dragging)
        return;

    filter_free(self->filter);
    self->chart->filter = self->filter = filter_copy(filter);
    redraw(self);
}

const TimelineChart *vprof_timeline_view_get_chart(VprofTimelineView *self)
{
    return self->chart;
}

void vprof_timeline_view_fit(VprofTimelineView *self, int window_height)
{
    guint rows =
        MIN(self->chart->rows->len, timeline_chart_rows_fitting(SHARE_OF_WINDOW * window_height));
    gtk_widget_set_size_request(self->area, -1,
                                (int)ceil(timeline_chart_height_for(MAX(rows, FEWEST_ROWS))));
}
