#include "vprof/trace_controls.h"

#include "report/trace/display.h"
#include "vprof/controls.h"
#include "vprof/playback.h"
#include "vprof/run_view.h"

#include <math.h>

#define LONGEST_CLICK_PIXELS 4.0

static Stage *stage_of(VprofPage *page)
{
    return (Stage *)vprof_chart_view_get_chart(vprof_page_get_chart_view(page));
}

static VprofPage *page_of(gpointer control)
{
    return VPROF_PAGE(gtk_widget_get_ancestor(GTK_WIDGET(control), VPROF_TYPE_PAGE));
}

static void on_picked(VprofPlayback *playback, VprofPage *page)
{
    Stage *stage = stage_of(page);
    scene_pick(stage->scene, stage->picks, stage->chart.selected);
    vprof_playback_follow(playback);
}

/* Showing a page must not move the view that all share. */
static void on_shown(VprofPage *page)
{
    Stage *stage = stage_of(page);
    guint32 item = stage->scene->picked[stage->picks];
    if (stage->picks == PICKS_NOTHING || item == stage->chart.selected)
        return;

    stage->chart.selected = item;
    vprof_table_view_select(vprof_page_get_table_view(page), item);
}

/* A drag that went nowhere is a click, which puts the cursor there. */
static void on_drag_end(VprofPlayback *playback, double across, double down, GtkGestureDrag *drag)
{
    Stage *stage = stage_of(page_of(playback));
    Point start = {0};
    gtk_gesture_drag_get_start_point(drag, &start.x, &start.y);
    if (hypot(across, down) >= LONGEST_CLICK_PIXELS || !box_holds(stage->chart.plot, start))
        return;

    scene_move_cursor(stage->scene, stage_time_at(stage, start.x));
    vprof_playback_follow(playback);
}

static void on_filter_clicked(VprofPage *page)
{
    const Viewport *time = &stage_of(page)->scene->time;
    GtkWidget *run_view = gtk_widget_get_ancestor(GTK_WIDGET(page), VPROF_TYPE_RUN_VIEW);
    if (!viewport_is_zoomed(time)) {
        gtk_widget_error_bell(GTK_WIDGET(page));
        return;
    }

    g_autoptr(Filter) filter = filter_copy(vprof_page_get_analysis(page)->filter);
    filter->from = time->from;
    filter->to = time->to;
    vprof_run_view_set_filter(VPROF_RUN_VIEW(run_view), filter);
}

static void add_time_controls(VprofPage *page, GtkWidget *playback)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_object(drag, "drag-end", G_CALLBACK(on_drag_end), playback, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(GTK_WIDGET(vprof_page_get_chart_view(page)),
                              GTK_EVENT_CONTROLLER(drag));

    GtkWidget *button = gtk_button_new_with_mnemonic(_("_Filter to View"));
    gtk_widget_set_tooltip_text(
        button, _("After zooming in, filter all views and tables to the time in view"));
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_filter_clicked), page,
                            G_CONNECT_SWAPPED);
    vprof_page_add_control(page, NULL, button);
}

void trace_controls_add(VprofPage *page, const ViewOptions *options)
{
    GtkWidget *playback = vprof_playback_new(page, stage_of(page)->scene);
    vprof_page_add_control(page, NULL, playback);
    g_signal_connect_object(page, "picked", G_CALLBACK(on_picked), playback, G_CONNECT_SWAPPED);
    g_signal_connect(page, "map", G_CALLBACK(on_shown), NULL);

    if (stage_of(page)->chart.viewport != NULL)
        add_time_controls(page, playback);
}

static void on_path_toggled(VprofPage *page, GtkCheckButton *button)
{
    spacetime_show_critical_path(&stage_of(page)->chart, gtk_check_button_get_active(button));
    vprof_page_redraw(page);
}

void trace_controls_add_spacetime(VprofPage *page, const ViewOptions *options)
{
    trace_controls_add(page, options);
    GtkWidget *path = controls_add_switch(page, _("_Critical Path"),
                                          options->scene.shows_critical_path, on_path_toggled);
    gtk_widget_set_tooltip_text(path, _("The work that decided when the run ended"));
}

static void on_regions_toggled(VprofPage *page, GtkCheckButton *button)
{
    Chart *chart = &stage_of(page)->chart;
    gboolean shows = gtk_check_button_get_active(button);

    chart->selected = NO_ID;
    gantt_show_regions(chart, shows);
    vprof_page_replace_table(
        page, (shows ? trace_regions_table_new : trace_calls_table_new)(chart->analysis));
    vprof_page_redraw(page);
}

void trace_controls_add_gantt(VprofPage *page, const ViewOptions *options)
{
    trace_controls_add(page, options);
    GtkWidget *regions =
        controls_add_switch(page, _("Re_gions"), options->scene.shows_regions, on_regions_toggled);
    gtk_widget_set_tooltip_text(regions,
                                _("Colour the busy time by the program's regions or routines"));
}

static void add_measures(VprofPage *page, Measure last, Measure chosen,
                         void (*on_chosen)(VprofPage *, GParamSpec *, GtkDropDown *))
{
    GtkStringList *titles = gtk_string_list_new(NULL);
    for (Measure measure = 0; measure <= last; measure++)
        gtk_string_list_append(titles, measure_title(measure));
    controls_add_choice(page, _("_Measure"), titles, chosen, on_chosen);
}

static void on_matrix_measure(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    matrix_set_measure(&stage_of(page)->chart, gtk_drop_down_get_selected(choice));
    vprof_page_redraw(page);
}

void trace_controls_add_matrix(VprofPage *page, const ViewOptions *options)
{
    trace_controls_add(page, options);
    add_measures(page, MEASURE_WAITING, options->scene.measure, on_matrix_measure);
}

static void on_traffic_measure(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    traffic_set_measure(&stage_of(page)->chart, gtk_drop_down_get_selected(choice));
    vprof_page_redraw(page);
}

void trace_controls_add_traffic(VprofPage *page, const ViewOptions *options)
{
    trace_controls_add(page, options);
    add_measures(page, MEASURE_BYTES, display_measure_of_flights(options), on_traffic_measure);
}

static void on_queues_measure(VprofPage *page, GParamSpec *property, GtkDropDown *choice)
{
    queues_set_measure(&stage_of(page)->chart, gtk_drop_down_get_selected(choice));
    vprof_page_redraw(page);
}

void trace_controls_add_queues(VprofPage *page, const ViewOptions *options)
{
    trace_controls_add(page, options);
    add_measures(page, MEASURE_BYTES, display_measure_of_flights(options), on_queues_measure);
}
