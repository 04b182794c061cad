/* From a routine to its source, its callers and its instructions; and comparing two runs. */

#include "apps/vprof/driver.h"
#include "apps/vprof/run/routine_panel.h"
#include "apps/vprof/source/source_pane.h"
#include "apps/vprof/source/source_text.h"
#include "features/compare/comparison.h"
#include "support/inlined.h"

static VprofSourceText *text_of(VprofWindow *window)
{
    return VPROF_SOURCE_TEXT(driver_find_type(window, VPROF_TYPE_SOURCE_TEXT));
}

static GdkRectangle place_of_line(VprofWindow *window, int line)
{
    GtkTextView *view = GTK_TEXT_VIEW(text_of(window));
    GtkTextIter start;
    GdkRectangle place;

    gtk_text_buffer_get_iter_at_line(gtk_text_view_get_buffer(view), &start, line - 1);
    gtk_text_view_get_iter_location(view, &start, &place);
    gtk_text_view_buffer_to_window_coords(view, GTK_TEXT_WINDOW_WIDGET, place.x, place.y, &place.x,
                                          &place.y);
    return place;
}

static void assert_at_line(VprofWindow *window, int line)
{
    g_assert_cmpstr(driver_view_name(window), ==, "source");
    g_assert_cmpuint(vprof_source_text_get_line(text_of(window)), ==, line);
    WAIT_UNTIL(place_of_line(window, line).y >= 0 &&
               place_of_line(window, line).y < gtk_widget_get_height(GTK_WIDGET(text_of(window))));
}

static void test_one_click_to_the_source_and_on_to_the_callers(void)
{
    inlined_record();
    VprofWindow *window = driver_open_window("run");
    driver_click_view(window, "routines");
    driver_click_text(driver_page(window), "spin");
    driver_click_text(window, "Show Source");
    assert_at_line(window, INLINED_LOOP_LINE);

    GtkWidget *panel = driver_find_type(window, VPROF_TYPE_ROUTINE_PANEL);
    driver_click_text(panel, "much");
    assert_at_line(window, INLINED_HOT_CALL_LINE);
    driver_click_text(panel, "main");
    assert_at_line(window, INLINED_MAIN_LINE);
    driver_click_text(panel, "inlined.c:24");
    assert_at_line(window, INLINED_MAIN_LINE + 1);
    driver_click_text(window, "Hottest Line");
    assert_at_line(window, INLINED_MAIN_LINE);

    driver_xdotool("key alt+Left alt+Left");
    assert_at_line(window, INLINED_HOT_CALL_LINE);

    GdkRectangle loop = place_of_line(window, INLINED_LOOP_LINE);
    driver_point_at(text_of(window), (Point){loop.x + 40, loop.y + loop.height / 2.0});
    driver_xdotool("click 1");
    driver_click_view(window, "tree");
    g_assert_cmpstr(driver_selected_name(window), ==, "spin");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_hot_spot_in_the_c_library_leads_to_its_caller(void)
{
    shell_ok("vmon -o run shapes system-calls");
    VprofWindow *window = driver_open_window("run");
    const char *sentence = gtk_label_get_text(GTK_LABEL(driver_find_text(window, "on behalf of")));
    int line = (int)g_ascii_strtoll(strrchr(sentence, ':') + 1, NULL, 10);

    /* Scrolling that is animated can be overtaken by the page's layout. */
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", TRUE, NULL);
    driver_click_text(window, "on behalf of");
    assert_at_line(window, line);
    g_assert_cmpstr(driver_selected_name(window), ==, "system_calls");
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_disassembly_and_groups(void)
{
    inlined_record();
    VprofWindow *window = driver_open_window("run");
    driver_click_view(window, "source");
    driver_click_text(window, "Disassembly");

    GtkWidget *pane = driver_find_type(window, VPROF_TYPE_SOURCE_PANE);
    if (driver_find_text(pane, "built without") == NULL) {
        VprofTableView *view = VPROF_TABLE_VIEW(driver_find_type(pane, VPROF_TYPE_TABLE_VIEW));
        const Table *table = vprof_table_view_get_table(view);
        g_assert_nonnull(driver_find_text(pane, "nop"));
        g_assert_cmpfloat(
            table_column(table, 0)->cell(table, vprof_table_view_get_selected(view)).number, >, 10);
    }

    driver_click_text(window, "Disassembly");
    driver_click(driver_find_type(driver_page(window), GTK_TYPE_DROP_DOWN));
    driver_xdotool("key Down Down Return");
    g_assert_true(g_str_has_suffix(driver_selected_name(window), "/src/inlined.c"));
    driver_click(driver_find_type(driver_page(window), GTK_TYPE_DROP_DOWN));
    driver_xdotool("key End Return");
    g_assert_cmpstr(driver_selected_name(window), ==, "inlined");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_moved_sources_are_found_from_the_banner(void)
{
    inlined_record_after_moving();
    g_autofree char *folder = g_canonicalize_filename("moved", NULL);
    VprofWindow *window = driver_open_window("run");
    driver_click_view(window, "source");
    g_assert_null(text_of(window));

    driver_expect_chooser();
    driver_click_text(window, "Find Sources");
    driver_answer_chooser(window, folder);
    assert_at_line(window, INLINED_LOOP_LINE);
    g_assert_null(driver_find_text(window, "Find Sources"));
    gtk_window_destroy(GTK_WINDOW(window));
}

static double scroll_of_source(VprofWindow *window)
{
    GtkWidget *text = driver_find_type(window, VPROF_TYPE_SOURCE_TEXT);
    return gtk_adjustment_get_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(text)));
}

static void test_the_place_in_the_source_outlasts_a_filter(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_click_text(window, "Its hottest line is heat.c:");
    WAIT_UNTIL(driver_find_type(window, VPROF_TYPE_SOURCE_TEXT) != NULL &&
               scroll_of_source(window) > 0);
    driver_point_at(driver_find_type(window, VPROF_TYPE_SOURCE_TEXT), (Point){200, 50});
    double at_hot_line = scroll_of_source(window);
    driver_xdotool("click --repeat 8 5");
    double scroll = scroll_of_source(window);
    g_assert_cmpfloat(scroll, >, at_hot_line + 100);

    g_autoptr(Filter) filter = filter_new();
    filter->from = 0.01;
    vprof_run_view_set_filter(vprof_window_get_run_view(window), filter);
    driver_settle();
    WAIT_UNTIL(driver_find_type(window, VPROF_TYPE_SOURCE_TEXT) != NULL &&
               scroll_of_source(window) == scroll);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_baseline_is_chosen_in_the_window(void)
{
    shell_ok("vmon -o old shares 0.3 && vmon -o new shares 1.6");
    g_autofree char *old = g_canonicalize_filename("old", NULL);
    VprofWindow *window = driver_open_window("new");

    driver_click_view(window, "routines");
    driver_click_text(driver_page(window), "light");

    driver_expect_chooser();
    driver_xdotool("key ctrl+b");
    driver_answer_chooser(window, old);
    WAIT_UNTIL(driver_find_text(window, "The largest real change is in heavy") != NULL);
    g_assert_cmpstr(driver_view_name(window), ==, "compare");
    g_assert_nonnull(driver_find_text(window, "new, against old"));
    driver_settle();
    g_assert_cmpstr(driver_selected_name(window), ==, "light");
    g_assert_true(vprof_run_view_can_go(vprof_window_get_run_view(window), -1));

    driver_xdotool("key Up");
    g_autoptr(Readout) readout = chart_read_out(driver_chart(window));
    g_autofree char *text = readout_as_text(readout);
    assert_contains(text, "Verdict: slower");
    gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/source/navigation", test_one_click_to_the_source_and_on_to_the_callers);
    test_add("/source/finding", test_a_hot_spot_in_the_c_library_leads_to_its_caller);
    test_add("/source/disassembly", test_disassembly_and_groups);
    test_add("/source/place", test_the_place_in_the_source_outlasts_a_filter);
    test_add("/source/moved", test_moved_sources_are_found_from_the_banner);
    test_add("/source/baseline", test_baseline_is_chosen_in_the_window);
    return driver_run_tests();
}
