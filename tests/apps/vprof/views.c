/* Each view under the pointer and the keyboard. */

#include "apps/vprof/driver.h"
#include "features/hotspots/histogram.h"
#include "support/features.h"
#include "support/made_up.h"

enum {
    MANY_ROUTINES = 60,
    FIRST_LETTER = '@',
};

static VprofWindow *open_view(const char *name)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_click_view(window, name);
    return window;
}

static void assert_read_out(VprofWindow *window, const char *part)
{
    g_autoptr(Readout) readout = chart_read_out(driver_chart(window));
    g_assert_nonnull(readout);
    g_autofree char *text = readout_as_text(readout);
    assert_contains(text, part);
}

static const char *name_in_row(VprofWindow *window, guint row)
{
    const Table *table = driver_table(window);
    return table_column(table, 0)->cell(table, table_item(table, row)).text;
}

/* Looks for where the chart has drawn an item. */
static gboolean find_item(Chart *chart, guint32 item, Point *point)
{
    for (int y = 0; y < chart->bounds.height; y += 3) {
        for (int x = 0; x < chart->bounds.width; x++) {
            *point = (Point){x, y};
            if (chart->kind->item_at(chart, (Point){x - 1, y - 1}) == item &&
                chart->kind->item_at(chart, (Point){x + 1, y + 1}) == item)
                return TRUE;
        }
    }
    return FALSE;
}

static void point_at_item(VprofWindow *window, guint32 item)
{
    Point point = {0};
    g_assert_true(find_item(driver_chart(window), item, &point));
    driver_point_at(vprof_page_get_chart_view(driver_page(window)), point);
}

static void assert_in_first_screen(VprofWindow *window, const char *text)
{
    GtkWidget *page = vprof_run_view_get_page(vprof_window_get_run_view(window));
    GtkWidget *label = driver_find_text(page, text);
    graphene_rect_t bounds;

    g_assert_nonnull(label);
    g_assert_true(gtk_widget_compute_bounds(label, page, &bounds));
    g_assert_cmpfloat(bounds.origin.y + bounds.size.height, <=, gtk_widget_get_height(page));
}

static void test_findings_lead_to_their_evidence(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    assert_in_first_screen(window, finding_at(query_findings(driver_query(window)), 0)->text);
    g_assert_nonnull(driver_find_text(window, "Its hottest line is heat.c:"));
    g_assert_nonnull(driver_find_text(window, "Imbalance"));
    g_assert_nonnull(driver_find_text(window, "that the kernel counted"));

    driver_click_text(window, "seems to leak");
    g_assert_cmpstr(vprof_run_view_get_view(vprof_window_get_run_view(window))->name, ==, "heap");
    g_assert_cmpstr(driver_selected_name(window), ==, "take_snapshot");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_pie_and_table_share_their_selection(void)
{
    VprofWindow *window = open_view("routines");
    const Table *table = driver_table(window);

    point_at_item(window, table_item(table, 1));
    assert_read_out(window, name_in_row(window, 1));
    driver_xdotool("click 1");
    g_assert_cmpstr(driver_selected_name(window), ==, name_in_row(window, 1));

    driver_xdotool("key Left");
    g_assert_cmpstr(driver_selected_name(window), ==, name_in_row(window, 0));
    assert_read_out(window, name_in_row(window, 0));

    driver_click_text(driver_page(window), name_in_row(window, 2));
    g_assert_cmpuint(driver_chart(window)->selected, ==, table_item(table, 2));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_sorting_and_searching(void)
{
    VprofWindow *window = open_view("routines");
    Table *table = driver_table(window);

    driver_click_text(driver_page(window), "Total %");
    g_assert_cmpstr(table->sort_column->key, ==, "total_share");
    g_assert_true(table->sorts_descending);
    driver_click_text(driver_page(window), "Total %");
    g_assert_false(table->sorts_descending);

    driver_xdotool("key ctrl+f");
    driver_xdotool("type RADIATE");
    WAIT_UNTIL(table->items->len == 1);
    driver_xdotool("key Return");
    g_assert_cmpstr(driver_selected_name(window), ==, "radiate");
    g_assert_null(driver_find_text(driver_page(window), "relax"));

    /* The selection follows into the next view. */
    driver_click_view(window, "tree");
    g_assert_nonnull(driver_table(window)->kind->branch);
    g_assert_cmpstr(driver_selected_name(window), ==, "radiate");
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_histogram_zooms_to_single_instructions(void)
{
    VprofWindow *window = open_view("hits");
    Chart *chart = driver_chart(window);
    driver_click(vprof_page_get_chart_view(driver_page(window)));

    driver_xdotool("key Up");
    g_assert_cmpuint(chart->selected, !=, NO_ID);
    assert_read_out(window, driver_selected_name(window));

    driver_xdotool("key --repeat 20 plus");
    assert_near(viewport_span(chart->viewport), 32, 1e-6);
    driver_xdotool("key Up");
    g_autofree char *address =
        g_strdup_printf("Address: 0x%" G_GINT64_MODIFIER "x\n",
                        code_frame(chart->query->code, chart->selected)->address);
    assert_read_out(window, address);

    driver_xdotool("key 0");
    g_assert_false(viewport_is_zoomed(chart->viewport));
    driver_xdotool("key Return");
    g_assert_true(viewport_is_zoomed(chart->viewport));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void assert_table_lists_only(VprofWindow *window, ModuleId module)
{
    const Table *table = driver_table(window);
    g_assert_cmpuint(table->items->len, >, 0);
    for (guint row = 0; row < table->items->len; row++)
        g_assert_cmpuint(code_frame(table->query->code, table_item(table, row))->module, ==,
                         module);

    g_autofree char *choice =
        g_strconcat(code_module(table->query->code, module)->name, " (", NULL);
    g_assert_nonnull(driver_find_text(vprof_page_get_controls(driver_page(window)), choice));
}

static void test_histogram_module_and_bucket(void)
{
    VprofWindow *window = open_view("hits");
    ModuleId first = histogram_module(driver_chart(window));
    assert_table_lists_only(window, first);

    driver_click_text(driver_page(window), "Automatic");
    driver_xdotool("key --repeat 5 Down");
    driver_xdotool("key Return");
    driver_point_at(vprof_page_get_chart_view(driver_page(window)), (Point){10, 10});
    driver_xdotool("click 1");
    driver_xdotool("key Up");
    assert_read_out(window, "0–0x");
    assert_read_out(window, "f\nHits");

    driver_click(driver_find_type(driver_page(window), GTK_TYPE_DROP_DOWN));
    driver_xdotool("key Down Return");
    ModuleId second = histogram_module(driver_chart(window));
    g_assert_cmpuint(second, !=, first);
    assert_table_lists_only(window, second);
    gtk_window_destroy(GTK_WINDOW(window));
}

/* It is the first of the two charts that stand side by side. */
static GtkWidget *scroll_to_overviews_pie(VprofWindow *window)
{
    GtkWidget *overview = vprof_run_view_get_page(vprof_window_get_run_view(window));
    GtkWidget *charts =
        GTK_WIDGET(gtk_widget_get_template_child(overview, G_OBJECT_TYPE(overview), "charts"));
    GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(gtk_widget_get_first_child(overview));
    graphene_rect_t bounds;

    g_assert_true(gtk_widget_compute_bounds(charts, overview, &bounds));
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(scroller), bounds.origin.y);
    driver_settle();
    return gtk_widget_get_first_child(charts);
}

static void test_the_overviews_pie_shares_the_selection(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    GtkWidget *pie = scroll_to_overviews_pie(window);
    Chart *chart = vprof_chart_view_get_chart(VPROF_CHART_VIEW(pie));
    const GArray *functions = query_flat(driver_query(window))->functions;
    Point point = {0};

    g_assert_true(find_item(chart, g_array_index(functions, FunctionId, 1), &point));
    driver_point_at(pie, point);
    driver_xdotool("click 1");
    driver_xdotool("key alt+2");
    g_assert_cmpstr(driver_selected_name(window), ==, name_in_row(window, 1));

    driver_click_text(driver_page(window), name_in_row(window, 0));
    driver_xdotool("key alt+1");
    g_assert_cmpuint(chart->selected, ==, g_array_index(functions, FunctionId, 0));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_tree_opens_and_closes(void)
{
    VprofWindow *window = driver_open_window(driver_demo());
    driver_show_view(window, "tree");
    const Table *table = driver_table(window);
    guint open_rows = table->items->len;
    g_assert_cmpuint(table_depth(table, vprof_table_view_get_selected(
                                            vprof_page_get_table_view(driver_page(window)))),
                     >=, 3);

    driver_xdotool("key --repeat 40 Left");
    g_assert_cmpstr(driver_selected_name(window), ==, name_in_row(window, 0));
    g_assert_cmpint(table_branch(table, table_item(table, 0)), ==, BRANCH_CLOSED);
    g_assert_cmpuint(table->items->len, <, open_rows);

    driver_point_at(driver_find_text(driver_page(window), name_in_row(window, 0)), (Point){8, 8});
    driver_xdotool("click 1");
    g_assert_cmpint(table_branch(table, table_item(table, 0)), ==, BRANCH_OPEN);

    driver_click_text(window, "Bottom Up");
    const Query *query = driver_table(window)->query;
    g_assert_cmpuint(table_function(driver_table(window), table_item(driver_table(window), 0)), ==,
                     flat_function(query_flat(query), 0));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_flame_graph_zooms_and_inverts(void)
{
    VprofWindow *window = open_view("flame");
    Chart *chart = driver_chart(window);
    FunctionId hottest = table_item(driver_table(window), 0);

    point_at_item(window, hottest);
    driver_xdotool("click 1");
    assert_read_out(window, "By this path");
    g_assert_cmpstr(driver_selected_name(window), ==, name_in_row(window, 0));

    driver_xdotool("key Down");
    g_assert_cmpuint(chart->selected, !=, hottest);
    driver_xdotool("key Return");
    g_assert_true(viewport_is_zoomed(chart->viewport));

    driver_xdotool("key ctrl+f");
    driver_xdotool("type radia");
    WAIT_UNTIL(driver_table(window)->items->len == 1);
    driver_xdotool("key Escape");

    driver_click_text(window, "Inverted");
    chart = driver_chart(window);
    g_assert_cmpuint(
        chart->kind->item_at(chart, (Point){chart->plot.x + 2, box_bottom(chart->plot) - 1}), ==,
        hottest);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_graph_picks_focuses_and_pans(void)
{
    VprofWindow *window = open_view("graph");
    if (vprof_page_get_chart_view(driver_page(window)) == NULL) {
        g_test_skip("built without graphviz");
        gtk_window_destroy(GTK_WINDOW(window));
        return;
    }

    Chart *chart = driver_chart(window);
    FunctionId relax = groups_find_routine(chart->query, "relax");
    FunctionId radiate = groups_find_routine(chart->query, "radiate");
    Point point = {0};
    driver_show_view(window, "graph");
    driver_xdotool("key 0");
    point_at_item(window, radiate);
    driver_xdotool("click 1");
    g_assert_cmpstr(driver_selected_name(window), ==, "radiate");
    g_assert_true(find_item(chart, relax, &point));

    driver_xdotool("key Return");
    g_assert_false(find_item(driver_chart(window), relax, &point));
    driver_click_text(window, "Whole Graph");
    driver_click(vprof_page_get_chart_view(driver_page(window)));
    driver_xdotool("key 0");
    g_assert_true(find_item(driver_chart(window), relax, &point));
    point_at_item(window, radiate);
    driver_xdotool("click 1");
    driver_click_text(window, "Focus");
    g_assert_false(find_item(driver_chart(window), relax, &point));

    chart = driver_chart(window);
    VprofChartView *view = vprof_page_get_chart_view(driver_page(window));
    point_at_item(window, radiate);
    driver_xdotool("click 1");
    driver_xdotool("key plus plus");
    double from = chart->upright_viewport->from;
    driver_drag(view, (Point){100, 100}, (Point){100, from > 0 ? 160 : 40});
    g_assert_cmpfloat(chart->upright_viewport->from, !=, from);
    gtk_window_destroy(GTK_WINDOW(window));
}

/* Each is costlier than the one before. Its first letter gives it an address of its own. */
static VprofWindow *open_many_routines(void)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    for (guint i = 1; i <= MANY_ROUTINES; i++) {
        g_autofree char *stack = g_strdup_printf("main;%c_routine", FIRST_LETTER + i);
        made_up_samples(profile, process, stack, i * i, 1);
    }
    return driver_show_profile(profile);
}

static void test_graph_opens_legibly_and_follows_its_threshold(void)
{
    if (!build_has("graphviz"))
        return;

    VprofWindow *window = open_many_routines();
    driver_click_view(window, "graph");
    FunctionId hottest = table_item(driver_table(window), 0);
    FunctionId tenth = table_item(driver_table(window), 9);
    Point point = {0};
    g_assert_true(viewport_is_zoomed(driver_chart(window)->viewport));
    g_assert_true(find_item(driver_chart(window), hottest, &point));

    driver_click_text(driver_page(window), name_in_row(window, 3));
    driver_xdotool("key Down Down Down Down Down Down");
    g_assert_true(find_item(driver_chart(window), tenth, &point));

    driver_click(driver_find_type(driver_page(window), GTK_TYPE_DROP_DOWN));
    driver_xdotool("key End Return");
    g_assert_false(find_item(driver_chart(window), tenth, &point));
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_long_table_opens_at_a_far_selection(void)
{
    VprofWindow *window = open_many_routines();
    driver_click_view(window, "routines");
    driver_click_text(vprof_page_get_table_view(driver_page(window)), name_in_row(window, 1));
    driver_xdotool("key End");
    driver_xdotool("key Up");
    g_autofree char *name = g_strdup(name_in_row(window, MANY_ROUTINES - 1));
    g_assert_cmpstr(driver_selected_name(window), ==, name);

    driver_click_view(window, "tree");
    g_assert_cmpstr(driver_selected_name(window), ==, name);
    assert_in_first_screen(window, name);
    gtk_window_destroy(GTK_WINDOW(window));
}

static double live_bytes_in_first_row(VprofWindow *window)
{
    const Table *table = driver_table(window);
    return table_find_column(table, "live")->cell(table, table_item(table, 0)).number;
}

static void test_a_click_on_the_heap_lists_that_moment(void)
{
    VprofWindow *window = open_view("heap");
    Box plot = driver_chart(window)->plot;
    double at_peak = live_bytes_in_first_row(window);
    g_assert_cmpstr(name_in_row(window, 0), ==, "take_snapshot");

    driver_point_at(vprof_page_get_chart_view(driver_page(window)),
                    (Point){plot.x + plot.width / 2, box_bottom(plot) - 3});
    assert_read_out(window, "Live in the heap");
    driver_xdotool("click 1");
    g_assert_cmpstr(driver_selected_name(window), ==, "take_snapshot");
    assert_near(live_bytes_in_first_row(window) / at_peak, 0.5, 0.4);

    driver_click_text(window, "At the Peak");
    g_assert_cmpfloat(live_bytes_in_first_row(window), ==, at_peak);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_memory_reads_out_zooms_and_pans(void)
{
    VprofWindow *window = open_view("memory");
    Chart *chart = driver_chart(window);
    Point middle = {chart->plot.x + chart->plot.width / 3, chart->plot.y + 5};

    driver_point_at(vprof_page_get_chart_view(driver_page(window)), middle);
    assert_read_out(window, "heat (pid ");
    assert_read_out(window, "MiB");

    driver_xdotool("click --repeat 3 4");
    g_assert_true(viewport_is_zoomed(chart->viewport));
    double from = chart->viewport->from;
    driver_xdotool("mousedown 1");
    driver_xdotool("mousemove_relative -- -60 0");
    driver_xdotool("mouseup 1");
    g_assert_cmpfloat(chart->viewport->from, >, from);

    point_at_item(window, 3);
    driver_xdotool("click 1");
    g_assert_cmpstr(driver_selected_name(window), ==, query_process(chart->query, 3)->label);
    driver_xdotool("key Up");
    g_assert_cmpstr(driver_selected_name(window), ==, query_process(chart->query, 2)->label);
    gtk_window_destroy(GTK_WINDOW(window));
}

static void test_job_and_files(void)
{
    shell_ok("vmon -o run --io traffic every-route");
    VprofWindow *window = driver_open_window("run");

    driver_click_text(window, "Job");
    g_assert_nonnull(driver_find_text(window, "view next"));
    driver_click(vprof_page_get_chart_view(driver_page(window)));
    driver_xdotool("key Left Left Left");
    assert_read_out(window, "0 CPUs busy");

    driver_click_view(window, "files");
    driver_click_text(vprof_page_get_table_view(driver_page(window)), "Written");
    g_assert_true(g_str_has_suffix(name_in_row(window, 0), "/stdio.txt"));
    gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/views/findings", test_findings_lead_to_their_evidence);
    test_add("/views/pie", test_pie_and_table_share_their_selection);
    test_add("/views/sort-and-search", test_sorting_and_searching);
    test_add("/views/histogram-zoom", test_histogram_zooms_to_single_instructions);
    test_add("/views/histogram-controls", test_histogram_module_and_bucket);
    test_add("/views/tree", test_tree_opens_and_closes);
    test_add("/views/flame", test_flame_graph_zooms_and_inverts);
    test_add("/views/graph", test_graph_picks_focuses_and_pans);
    test_add("/views/large-graph", test_graph_opens_legibly_and_follows_its_threshold);
    test_add("/views/long-table", test_a_long_table_opens_at_a_far_selection);
    test_add("/views/heap", test_a_click_on_the_heap_lists_that_moment);
    test_add("/views/memory", test_memory_reads_out_zooms_and_pans);
    test_add("/views/job-and-files", test_job_and_files);
    test_add("/views/overview-pie", test_the_overviews_pie_shares_the_selection);
    return driver_run_tests();
}
