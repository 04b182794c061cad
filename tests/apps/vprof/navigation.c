/* Finding one's way: pages and tabs, the search, breadcrumbs, columns and the keyboard. */

#include "apps/vprof/driver.h"
#include "apps/vprof/run/routine_panel.h"
#include "apps/vprof/run/search_box.h"
#include "apps/vprof/run/sidebar.h"
#include "apps/vprof/run/tabs.h"
#include "apps/vprof/run/timeline_view.h"
#include "features/scaling/study.h"
#include "support/made_up.h"

enum {
    MOST_TAB_STOPS = 40,
    MANY_ROUTINES = 40,
};

static VprofWindow *open_solver(void)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main;solve;relax", 900, 1);
    made_up_samples(profile, process, "main;solve;step;dot", 60, 2);
    made_up_samples(profile, process, "main;solve;step;std::copy", 30, 2);
    made_up_samples(profile, process, "main;check;a;b;c;dot", 1, 3);
    for (guint i = 0; i < MANY_ROUTINES; i++) {
        g_autofree char *stack = g_strdup_printf("main;input;line_%u", i);
        made_up_samples(profile, process, stack, 1, 3);
    }
    return driver_show_profile(profile);
}

static guint selected_depth(VprofWindow *window)
{
    VprofTableView *view = vprof_page_get_table_view(driver_page(window));
    return table_depth(driver_table(window), vprof_table_view_get_selected(view));
}

static const char *first_name(VprofWindow *window)
{
    const Table *table = driver_table(window);
    return table_column(table, 0)->cell(table, table_item(table, 0)).text;
}

static void test_only_pages_with_data_are_shown(void)
{
    VprofWindow *window = open_solver();
    GtkWidget *sidebar = driver_find_type(window, VPROF_TYPE_SIDEBAR);
    GtkWidget *tabs = driver_find_type(window, VPROF_TYPE_TABS);
    g_assert_nonnull(driver_find_text(sidebar, "Time"));
    g_assert_null(driver_find_text(sidebar, "Memory"));
    g_assert_null(driver_find_text(sidebar, "Messages"));

    driver_click_text(sidebar, "Time");
    g_assert_null(driver_find_text(tabs, "Named blocks"));
    driver_click_text(tabs, "Call tree");
    driver_xdotool("key ctrl+Page_Down");
    g_assert_cmpstr(driver_view_name(window), ==, "flame");

    /* A page opens on the tab that it was left on. */
    driver_xdotool("key alt+1");
    driver_xdotool("key alt+2");
    g_assert_cmpstr(driver_view_name(window), ==, "flame");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_classic_displays_are_one_click_from_the_first_screen(void)
{
    static const char *const clicks[][2] = {
        {"Time", "routines"},
        {"Memory", "memory"},
        {"Call tree", "tree"},
        {"Hits by address", "hits"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(clicks); i++) {
        VprofWindow *window = driver_open_window(driver_demo());
        driver_click_text(window, clicks[i][0]);
        g_assert_cmpstr(driver_view_name(window), ==, clicks[i][1]);
        gtk_window_destroy(GTK_WINDOW(window));
    }
}

static void test_search_marks_the_tree_and_steps_through_it(void)
{
    VprofWindow *window = open_solver();
    driver_show_view(window, "tree");
    Table *table = driver_table(window);
    guint row_count = table->items->len;

    driver_xdotool("key ctrl+f");
    driver_xdotool("type DOT");
    WAIT_UNTIL(driver_find_text(window, "2 matches") != NULL);
    g_assert_cmpuint(table->items->len, ==, row_count);
    g_assert_false(table_marks(table, table_item(table, 0)));

    driver_xdotool("key Return");
    g_assert_cmpstr(driver_selected_name(window), ==, "dot");
    g_assert_cmpuint(selected_depth(window), ==, 3);

    /* The second lies in a closed branch. */
    driver_xdotool("key Return");
    g_assert_nonnull(driver_find_text(window, "2 of 2"));
    g_assert_cmpuint(selected_depth(window), ==, 5);
    g_assert_cmpuint(table->items->len, >, row_count);
    g_assert_true(table_marks(
        table, vprof_table_view_get_selected(vprof_page_get_table_view(driver_page(window)))));

    driver_xdotool("key ctrl+shift+g");
    g_assert_nonnull(driver_find_text(window, "1 of 2"));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_search_begins_anywhere_and_goes_along(void)
{
    VprofWindow *window = open_solver();
    driver_xdotool("key ctrl+f");
    driver_xdotool("type line_1");
    driver_xdotool("key Return");
    WAIT_UNTIL(driver_find_text(window, "1 of 11") != NULL);
    g_assert_cmpstr(driver_view_name(window), ==, "routines");

    driver_click_view(window, "flame");
    FunctionId first = driver_chart(window)->selected;
    driver_xdotool("key ctrl+g");
    g_assert_cmpuint(driver_chart(window)->selected, !=, first);
    g_assert_true(g_str_has_prefix(driver_selected_name(window), "line_1"));

    driver_xdotool("key ctrl+f");
    driver_xdotool("key Escape");
    WAIT_UNTIL(driver_table(window)->search == NULL);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_breadcrumbs_lead_out_of_a_subtree(void)
{
    VprofWindow *window = open_solver();
    driver_show_view(window, "tree");
    driver_click_text(driver_page(window), "step");
    driver_click_text(driver_find_type(window, VPROF_TYPE_ROUTINE_PANEL), "Only Within");
    g_assert_cmpstr(first_name(window), ==, "step");
    g_assert_cmpuint(driver_table(window)->items->len, ==, 3);

    GtkWidget *crumbs = gtk_widget_get_parent(
        gtk_widget_get_ancestor(driver_find_text(window, "Whole run"), GTK_TYPE_BUTTON));
    driver_click_text(crumbs, "solve");
    g_assert_cmpstr(first_name(window), ==, "solve");
    driver_xdotool("key alt+Left");
    g_assert_cmpstr(first_name(window), ==, "step");

    driver_click_text(crumbs, "Whole run");
    g_assert_cmpstr(first_name(window), ==, "main");
    g_assert_null(driver_find_text(window, "Whole run"));
    gtk_window_destroy(GTK_WINDOW(window));
}

static double self_of(VprofWindow *window, const char *name)
{
    const Query *query = driver_query(window);
    return query_amount(query,
                        query_flat(query)->by_function[groups_find_routine(query, name)].self);
}

static void test_own_code_and_leaving_out(void)
{
    VprofWindow *window = open_solver();
    driver_click_view(window, "routines");
    assert_near(self_of(window, "step"), 0, 0);

    driver_click_text(window, "My Code Only");
    assert_near(self_of(window, "step"), 0.3, 1e-9);

    driver_click_text(vprof_page_get_table_view(driver_page(window)), "dot");
    driver_click_text(window, "Leave Out");
    assert_near(self_of(window, "step"), 0.9, 1e-9);

    driver_xdotool("key ctrl+l");
    assert_near(self_of(window, "step"), 0, 0);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_callers_that_are_unknown_are_not_called_none(void)
{
    write_file("stacks", "relax 5\ndot 3\n");
    VprofWindow *window = driver_open_window("stacks");
    driver_click_view(window, "routines");

    GtkWidget *panel = driver_find_type(window, VPROF_TYPE_ROUTINE_PANEL);
    WAIT_UNTIL(driver_find_text(panel, "Not recorded") != NULL);
    g_assert_null(driver_find_text(panel, "None"));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void assert_table_fits(VprofWindow *window)
{
    GtkWidget *columns = driver_find_type(driver_page(window), GTK_TYPE_COLUMN_VIEW);
    GtkAdjustment *sideways = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(columns));
    g_assert_cmpfloat(gtk_adjustment_get_upper(sideways), <=,
                      gtk_adjustment_get_page_size(sideways));
}

static void test_tables_fit_and_columns_can_be_chosen(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_xdotool("getwindowfocus windowsize 1024 600");

    for (const View *const *view = all_views() + 1; *view != NULL; view++) {
        if (!(*view)->has_data(driver_query(window)))
            continue;
        driver_show_view(window, (*view)->name);
        if (driver_find_type(driver_page(window), GTK_TYPE_COLUMN_VIEW) != NULL)
            assert_table_fits(window);
    }

    driver_show_view(window, "routines");
    GtkWidget *table = GTK_WIDGET(vprof_page_get_table_view(driver_page(window)));
    g_assert_nonnull(driver_find_text(table, "Total"));
    g_assert_null(driver_find_text(table, "Running %"));

    GtkWidget *button =
        gtk_widget_get_next_sibling(driver_find_type(window, VPROF_TYPE_SEARCH_BOX));
    driver_click(button);
    driver_click_text(button, "Running %");
    g_assert_nonnull(driver_find_text(table, "Running %"));
    assert_table_fits(window);

    driver_click(button);
    driver_click_text(button, "Running %");
    g_assert_null(driver_find_text(table, "Running %"));
    driver_xdotool("getwindowfocus windowsize 1280 800");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_tab_goes_through_the_window_in_reading_order(void)
{
    const GType parts[] = {VPROF_TYPE_SIDEBAR,      VPROF_TYPE_TABS,       VPROF_TYPE_SEARCH_BOX,
                           VPROF_TYPE_CHART_VIEW,   VPROF_TYPE_TABLE_VIEW, VPROF_TYPE_ROUTINE_PANEL,
                           VPROF_TYPE_TIMELINE_VIEW};
    VprofWindow *window = open_solver();
    driver_click_view(window, "routines");

    gsize reached = 0;
    for (guint stops = 0; stops < MOST_TAB_STOPS && reached < G_N_ELEMENTS(parts); stops++) {
        GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(window));
        reached += gtk_widget_get_ancestor(focus, parts[reached]) != NULL;
        driver_xdotool("key Tab");
    }
    g_assert_cmpuint(reached, ==, G_N_ELEMENTS(parts));
    g_assert_cmpstr(driver_view_name(window), ==, "routines");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_compare_page_asks_for_its_baseline(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_show_view(window, "compare");

    driver_expect_chooser();
    driver_click_text(window, "Choose the Baseline");
    driver_answer_chooser(window, driver_demo());
    WAIT_UNTIL(driver_query(window)->profile->baseline != NULL);
    g_assert_cmpstr(driver_view_name(window), ==, "compare");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void choose_from_open_menu(VprofWindow *window, const char *mnemonic, guint folder_count)
{
    GtkWidget *button = driver_find_type(window, ADW_TYPE_SPLIT_BUTTON);
    driver_click(driver_find_type(button, GTK_TYPE_MENU_BUTTON));
    WAIT_UNTIL(driver_find_text(button, "Scaling Study") != NULL);
    driver_xdotool("key %s", mnemonic);
    driver_choose_first_folders(window, folder_count);
}

static const Study *study_of(VprofWindow *window)
{
    return vprof_window_get_run_view(window) != NULL ? driver_query(window)->profile->study : NULL;
}

static void test_a_study_is_opened_from_the_menu(void)
{
    shell_ok("for n in 1 2 3; do vmon -o workers-$n amdahl openmp $n 0.05 0.15; done");
    VprofWindow *window = driver_open_window(NULL);
    driver_expect_chooser();

    choose_from_open_menu(window, "s", 3);
    driver_focus(window);
    WAIT_UNTIL(study_of(window) != NULL);
    g_assert_cmpstr(driver_view_name(window), ==, "scaling");
    g_assert_cmpuint(study_of(window)->runs->len, ==, 3);
    g_assert_false(study_of(window)->is_weak);
    WAIT_UNTIL(driver_find_text(window, "From 1 worker to 3 workers") != NULL);

    choose_from_open_menu(window, "w", 2);
    driver_focus(window);
    WAIT_UNTIL(study_of(window)->is_weak);
    g_assert_cmpuint(study_of(window)->runs->len, ==, 2);

    choose_from_open_menu(window, "s", 1);
    WAIT_UNTIL(driver_find_text(driver_await_dialog(window), "Needs Two Runs") != NULL);
    gtk_window_destroy(driver_await_dialog(window));
    g_assert_true(study_of(window)->is_weak);
    gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/navigation/pages", test_only_pages_with_data_are_shown);
    test_add("/navigation/one-click", test_classic_displays_are_one_click_from_the_first_screen);
    test_add("/navigation/search-in-tree", test_search_marks_the_tree_and_steps_through_it);
    test_add("/navigation/search-anywhere", test_search_begins_anywhere_and_goes_along);
    test_add("/navigation/breadcrumbs", test_breadcrumbs_lead_out_of_a_subtree);
    test_add("/navigation/own-code", test_own_code_and_leaving_out);
    test_add("/navigation/unknown-callers", test_callers_that_are_unknown_are_not_called_none);
    test_add("/navigation/tab", test_tab_goes_through_the_window_in_reading_order);
    test_add("/navigation/columns", test_tables_fit_and_columns_can_be_chosen);
    test_add("/navigation/compare", test_compare_page_asks_for_its_baseline);
    test_add("/navigation/study", test_a_study_is_opened_from_the_menu);
    return driver_run_tests();
}
