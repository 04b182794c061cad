/* The displays of a trace in the real window: what they share, and playback. */

#include "apps/vprof/driver.h"
#include "apps/vprof/page/playback.h"
#include "features/messages/charts/trace_chart.h"
#include "features/messages/traces.h"

static TraceChart *trace_chart_in(VprofWindow *window)
{
    return (TraceChart *)driver_chart(window);
}

/* Rank 0 sends to rank 1 at 0.1 s, which has it at 0.11 s. The trace ends at 0.2 s. */
static VprofWindow *open_trace(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("VPROF_SOURCE"), "tests/fuzz/seeds/picl-new.trf", NULL);
    VprofWindow *window = driver_open_window(path);
    driver_click_view(window, "spacetime");
    return window;
}

static void point_at_the_message(VprofWindow *window)
{
    const TraceChart *trace_chart = trace_chart_in(window);
    driver_point_at(vprof_page_get_chart_view(driver_page(window)),
                    (Point){trace_chart_x(trace_chart, 0.105),
                            trace_chart->chart.plot.y + trace_chart->chart.plot.height / 2});
}

static guint32 selected_row(VprofWindow *window)
{
    return vprof_table_view_get_selected(vprof_page_get_table_view(driver_page(window)));
}

/* Back, play and forwards. */
static void press(VprofWindow *window, int position)
{
    GtkWidget *playback = driver_find_type(driver_page(window), VPROF_TYPE_PLAYBACK);
    GtkWidget *button = gtk_widget_get_first_child(gtk_widget_get_first_child(playback));
    while (position-- > 0)
        button = gtk_widget_get_next_sibling(button);
    driver_click(button);
}

static void test_selection_zoom_and_cursor_are_shared(void)
{
    VprofWindow *window = open_trace();
    point_at_the_message(window);
    driver_xdotool("click 1");
    g_assert_cmpuint(selected_row(window), ==, 0);
    driver_xdotool("key plus key plus");
    Viewport zoomed = *driver_chart(window)->viewport;
    assert_near(viewport_span(&zoomed), 0.05, 1e-9);

    driver_click_view(window, "gantt");
    g_assert_cmpstr(driver_selected_name(window), ==, "complete receive");
    g_assert_cmpfloat(driver_chart(window)->viewport->from, ==, zoomed.from);
    assert_near(trace_chart_in(window)->trace_state->playhead.cursor, 0.105, 0.001);

    driver_click_view(window, "queues");
    g_assert_cmpstr(driver_selected_name(window), ==, "rank 1");
    driver_click_view(window, "matrix");
    g_assert_cmpint(tally_pair(trace_chart_in(window)->tally, selected_row(window))->to, ==, 1);

    driver_click_view(window, "traffic");
    driver_click_text(window, "Filter to View");
    WAIT_UNTIL(driver_page(window) != NULL && trace_chart_in(window)->tally->from > 0);
    driver_click_view(window, "concurrency");
    assert_near(tally_elapsed(trace_chart_in(window)->tally), 0.05, 1e-9);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_play_pause_and_step(void)
{
    VprofWindow *window = open_trace();
    const TraceState *trace_state = trace_chart_in(window)->trace_state;
    assert_near(trace_state->playhead.cursor, 0.1, 1e-9);
    press(window, 2);
    assert_near(trace_state->playhead.cursor, 0.101, 1e-9);
    press(window, 0);
    press(window, 0);
    assert_near(trace_state->playhead.cursor, 0.02, 1e-9);

    /* In slow motion, so that even a busy machine does not come to the end. */
    chart_zoom(driver_chart(window), 100);
    press(window, 1);
    WAIT_UNTIL(trace_state->playhead.cursor > 0.02001);
    driver_click_view(window, "kiviat");
    double reached = trace_state->playhead.cursor;
    WAIT_UNTIL(trace_state->playhead.cursor > reached);

    press(window, 1);
    g_assert_false(trace_state->playhead.is_playing);
    reached = trace_state->playhead.cursor;
    driver_click_view(window, "utilization");
    g_assert_cmpfloat(trace_state->playhead.cursor, ==, reached);

    /* Closing the window must stop it. */
    press(window, 1);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_regions_replace_the_calls(void)
{
    VprofWindow *window = open_trace();
    driver_click_text(window, "Critical Path");
    driver_click_view(window, "gantt");
    driver_click_text(driver_page(window), "Regions");
    WAIT_UNTIL(driver_find_text(driver_page(window), "Innermost for") != NULL);

    const TraceChart *trace_chart = trace_chart_in(window);
    driver_point_at(
        vprof_page_get_chart_view(driver_page(window)),
        (Point){trace_chart_x(trace_chart, 0.05), trace_chart_row_middle(trace_chart, 0)});
    driver_xdotool("click 1");
    g_assert_cmpstr(driver_selected_name(window), ==, "task 7");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void open_evidence(VprofWindow *window, const char *finding, guint32 message, double from,
                          double to)
{
    driver_click_view(window, "overview");
    driver_click_text(window, finding);
    WAIT_UNTIL(driver_page(window) != NULL);

    const TraceState *trace_state = trace_chart_in(window)->trace_state;
    g_assert_cmpuint(trace_state->picked[PICKS_MESSAGE], ==, message);
    assert_near(trace_state->playhead.time.from, from, 1e-6);
    assert_near(trace_state->playhead.time.to, to, 1e-6);
}

/* The second of three messages is sent latest, and the fourth is taken late. */
static void test_a_finding_leads_to_the_longest_wait(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int rank = 0; rank < 2; rank++)
        picl_life(text, rank, 0, 20);
    for (int i = 0; i < 3; i++) {
        double sent = 2 + 3 * i;
        picl_send(text, 0, sent, sent, 1, 8);
        picl_receive(text, 1, sent - (i == 1 ? 1.5 : 1), sent, 0, 8);
    }
    picl_send(text, 0, 11, 13, 1, 1 << 20);
    picl_receive(text, 1, 13, 13, 0, 1 << 20);
    picl_barrier(text, 0, 15, 16.5);
    picl_barrier(text, 1, 16.5, 16.5);
    write_file("waits.trf", text->str);
    VprofWindow *window = driver_open_window("waits.trf");

    open_evidence(window, "Late senders cost", 1, 0.5, 8);
    g_assert_cmpuint(selected_row(window), ==, 1);
    open_evidence(window, "Late receivers cost", 3, 7, 17);
    g_assert_cmpuint(selected_row(window), ==, 3);
    open_evidence(window, "Late arrivals at a collective", NO_ID, 12, 19.5);
    g_assert_cmpstr(driver_selected_name(window), ==, "barrier");
    gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/trace-window/shared", test_selection_zoom_and_cursor_are_shared);
    test_add("/trace-window/playback", test_play_pause_and_step);
    test_add("/trace-window/regions", test_regions_replace_the_calls);
    test_add("/trace-window/evidence", test_a_finding_leads_to_the_longest_wait);
    return driver_run_tests();
}
