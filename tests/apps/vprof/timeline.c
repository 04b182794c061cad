/* The timeline and its filters, the event, and going back and forward. */

#include "apps/vprof/driver.h"
#include "apps/vprof/run/timeline_view.h"
#include "features/memory/outliers.h"
#include "query/groups.h"
#include "support/made_up.h"

enum {
    SECONDS = 10,
    SAMPLES_A_SECOND = 10,
    HITS_A_SAMPLE = 10,
};

/* Each rank runs `early` for five seconds. Then the first runs `late`, and the others wait. */
static Profile *make_job(guint rank_count)
{
    Profile *profile = made_up_profile();

    for (guint rank = 0; rank < rank_count; rank++) {
        Process *process = made_up_process(profile, 100 + rank);
        const char *then = rank == 0 ? "main;solve;late" : "main;MPI_Barrier";
        process->rank = (int)rank;
        for (int i = 1; i <= SECONDS * SAMPLES_A_SECOND; i++)
            made_up_samples(profile, process,
                            i <= SECONDS * SAMPLES_A_SECOND / 2 ? "main;early" : then,
                            HITS_A_SAMPLE, (double)i / SAMPLES_A_SECOND);
    }
    return profile;
}

static GtkWidget *timeline_of(VprofWindow *window)
{
    return driver_find_type(window, VPROF_TYPE_TIMELINE_VIEW);
}

static const TimelineChart *chart_of(VprofWindow *window)
{
    return vprof_timeline_view_get_chart(VPROF_TIMELINE_VIEW(timeline_of(window)));
}

static Point at_time(VprofWindow *window, double time)
{
    const TimelineChart *chart = chart_of(window);
    return (Point){viewport_x(&chart->seconds, chart->chart.plot, time), chart->chart.plot.y + 5};
}

static Point at_name(VprofWindow *window, guint row_in_view)
{
    const TimelineChart *chart = chart_of(window);
    return (Point){40, chart->chart.plot.y + (row_in_view + 0.5) * chart->row_height};
}

static void click_name(VprofWindow *window, guint row_in_view, const char *modifier)
{
    driver_point_at(timeline_of(window), at_name(window, row_in_view));
    if (modifier == NULL)
        driver_xdotool("click 1");
    else
        driver_xdotool("keydown %s click 1 keyup %s", modifier, modifier);
}

static void assert_filter(VprofWindow *window, const char *expected)
{
    g_autofree char *description = filter_describe(driver_query(window)->filter);
    g_assert_cmpstr(description, ==, expected);
}

static double seconds_kept(VprofWindow *window)
{
    return query_amount(driver_query(window), query_total(driver_query(window)));
}

static void test_work_and_waiting_are_apart(void)
{
    g_autoptr(Profile) profile = make_job(2);
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Timeline) timeline = timeline_new(query);
    TimelineSpan early = timeline_mean(timeline, timeline_row(timeline, 1), 1, 4);
    TimelineSpan late = timeline_mean(timeline, timeline_row(timeline, 1), 6, 9);

    assert_near(early.rates[ACTIVITY_WORKING], 1, 1e-3);
    assert_near(early.rates[ACTIVITY_IN_MPI], 0, 1e-3);
    assert_near(late.rates[ACTIVITY_WORKING], 0, 1e-3);
    assert_near(late.rates[ACTIVITY_IN_MPI], 1, 1e-3);
}

static void test_a_dragged_range_filters_every_view(void)
{
    VprofWindow *window = driver_show_profile(make_job(3));
    driver_click_view(window, "routines");
    driver_click_text(driver_page(window), "Rank mean");

    driver_drag(timeline_of(window), at_time(window, 8), at_time(window, 6));
    assert_near(driver_query(window)->from, 6, 0.03);
    assert_near(seconds_kept(window), 3 * 2, 0.31);
    g_assert_null(driver_find_text(driver_page(window), "early"));
    g_assert_cmpstr(driver_table(window)->sort_column->key, ==, "rank_mean");

    driver_drag(timeline_of(window), at_time(window, 8), at_time(window, 9));
    assert_near(driver_query(window)->from, 6, 0.03);
    assert_near(driver_query(window)->to, 9, 0.03);
    driver_click_view(window, "tree");
    g_assert_null(driver_find_text(driver_page(window), "early"));

    driver_click_text(window, " s to ");
    assert_filter(window, NULL);
    g_assert_nonnull(driver_find_text(driver_page(window), "early"));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_picked_rows_filter_every_view(void)
{
    Profile *profile = make_job(4);
    Thread *helper = process_thread(profile_process(profile, 3), 200);
    series_add(thread_series(helper, profile_metric(profile, 0), 1000),
               (Sample){.time = 1, .hits = 1});
    VprofWindow *window = driver_show_profile(profile);

    click_name(window, 1, NULL);
    assert_filter(window, "rank 1");
    assert_near(seconds_kept(window), SECONDS, 1e-9);
    click_name(window, 3, "ctrl");
    assert_filter(window, "rank 1,3");
    click_name(window, 2, "ctrl");
    assert_filter(window, "rank 1-3");
    click_name(window, 2, "ctrl");
    click_name(window, 1, "ctrl");
    assert_filter(window, "rank 3");
    click_name(window, 0, "shift");
    assert_filter(window, "rank 0-1");
    driver_drag(timeline_of(window), at_name(window, 1), at_name(window, 3));
    assert_filter(window, "rank 1-3");

    driver_click_text(gtk_widget_get_parent(timeline_of(window)), "rank 1-3");
    assert_filter(window, NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_thread_is_the_same_filter_as_on_the_command_line(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_click_text(gtk_widget_get_parent(timeline_of(window)), "Threads");
    click_name(window, 2, NULL);

    const TimelineRow *row = g_ptr_array_index(chart_of(window)->rows, 2);
    g_autofree char *printed =
        shell_output("cprof --thread %u --format json '%s' | awk '/samples/ && !seen++'",
                     row->thread->tid, driver_demo());
    g_autofree char *shown =
        g_strdup_printf(": %" G_GUINT64_FORMAT ",", query_total(driver_query(window)).hits);
    assert_contains(printed, shown);
    g_assert_cmpuint(driver_query(window)->filter->pids->len, ==, 0);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_keyboard_reaches_the_last_of_many_rows(void)
{
    VprofWindow *window = driver_show_profile(make_job(24));

    driver_xdotool("key ctrl+t");
    driver_xdotool("key --repeat 30 Down");
    driver_xdotool("key space");
    assert_filter(window, "rank 23");
    g_assert_cmpuint(chart_of(window)->first_row, >, 0);

    driver_xdotool("key Escape Right Right");
    driver_xdotool("key shift+Right shift+Right shift+Right");
    assert_near(driver_query(window)->from, 0.4, 0.02);
    assert_near(driver_query(window)->to, 1, 0.02);
    driver_xdotool("key ctrl+l");
    assert_filter(window, NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_only_within_and_back_and_forward(void)
{
    VprofWindow *window = driver_show_profile(make_job(2));
    driver_click_view(window, "routines");
    driver_click_text(driver_page(window), "solve");
    driver_click_text(window, "Only Within");
    assert_filter(window, "within solve");
    assert_near(seconds_kept(window), SECONDS / 2.0, 1e-9);

    driver_click_view(window, "flame");
    driver_click_text(driver_page(window), "late");
    driver_xdotool("key alt+Left");
    g_assert_cmpstr(driver_view_name(window), ==, "routines");
    g_assert_cmpstr(driver_selected_name(window), ==, "solve");
    driver_xdotool("click 8");
    assert_filter(window, NULL);

    driver_xdotool("key alt+Right alt+Right");
    assert_filter(window, "within solve");
    g_assert_cmpstr(driver_view_name(window), ==, "flame");
    g_assert_cmpstr(driver_selected_name(window), ==, "late");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_event_is_chosen_in_the_header(void)
{
    Profile *profile = make_job(1);
    const Metric *misses = profile_add_metric(profile, metric_of_event("PAPI_L2_DCM", FALSE));
    Thread *thread = process_thread(profile_process(profile, 0), 100);
    series_add(thread_series(thread, misses, 1000), (Sample){.time = 1, .hits = 7});
    VprofWindow *window = driver_show_profile(profile);

    driver_click(driver_find_type(window, GTK_TYPE_DROP_DOWN));
    driver_xdotool("key Down Return");
    g_assert_cmpuint(query_total(driver_query(window)).weight, ==, 7000);
    g_assert_nonnull(driver_find_text(window, "main has 100.0% of the event PAPI_L2_DCM"));

    driver_xdotool("key alt+Left");
    g_assert_cmpuint(
        gtk_drop_down_get_selected(GTK_DROP_DOWN(driver_find_type(window, GTK_TYPE_DROP_DOWN))), ==,
        0);
    assert_near(seconds_kept(window), SECONDS, 1e-9);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void keep_from(VprofWindow *window, double time)
{
    g_autoptr(Filter) filter = filter_new();
    filter->from = time;
    vprof_run_view_set_filter(vprof_window_get_run_view(window), filter);
}

static void test_a_pick_while_a_filter_is_applied_does_no_harm(void)
{
    VprofWindow *window = driver_show_profile(make_job(2));
    driver_click_view(window, "routines");
    VprofPage *page = driver_page(window);

    keep_from(window, 6);
    vprof_page_select_item(page, groups_find_routine(vprof_page_get_query(page), "late"));
    driver_settle();
    assert_near(driver_query(window)->from, 6, 1e-9);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_colours_and_branches_outlast_a_filter(void)
{
    VprofWindow *window = driver_show_profile(make_job(2));
    FunctionId late = groups_find_routine(driver_query(window), "late");
    ColourIndex colour = query_function_colour(driver_query(window), late);
    ColourIndex of_second = query_process_colours(driver_query(window))[1];
    driver_show_view(window, "tree");
    driver_xdotool("key --repeat 9 Left");
    g_assert_cmpuint(driver_table(window)->items->len, ==, 1);

    keep_from(window, 6);
    driver_settle();
    g_assert_cmpuint(driver_table(window)->items->len, ==, 1);
    g_assert_cmpint(query_function_colour(driver_query(window), late), ==, colour);
    click_name(window, 1, NULL);
    g_assert_cmpint(query_process_colours(driver_query(window))[1], ==, of_second);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_keys_work_from_the_header(void)
{
    VprofWindow *window = driver_show_profile(make_job(2));
    click_name(window, 1, NULL);
    gtk_widget_grab_focus(
        gtk_widget_get_ancestor(driver_find_text(window, "Record"), GTK_TYPE_BUTTON));
    driver_xdotool("key ctrl+l");
    assert_filter(window, NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/timeline/activities", test_work_and_waiting_are_apart);
    test_add("/timeline/range", test_a_dragged_range_filters_every_view);
    test_add("/timeline/rows", test_picked_rows_filter_every_view);
    test_add("/timeline/thread", test_a_thread_is_the_same_filter_as_on_the_command_line);
    test_add("/timeline/keyboard", test_keyboard_reaches_the_last_of_many_rows);
    test_add("/timeline/history", test_only_within_and_back_and_forward);
    test_add("/timeline/event", test_event_is_chosen_in_the_header);
    test_add("/timeline/pick-while-filtering", test_a_pick_while_a_filter_is_applied_does_no_harm);
    test_add("/timeline/what-stays", test_colours_and_branches_outlast_a_filter);
    test_add("/timeline/keys-in-header", test_keys_work_from_the_header);
    return driver_run_tests();
}
