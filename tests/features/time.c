/* Flat profiles, call trees, histograms and filters, on profiles whose every number is known. */

#include "features/hotspots/histogram.h"
#include "features/hotspots/hits.h"
#include "features/hotspots/hotspots.h"
#include "features/tree/flame_spans.h"
#include "features/tree/tree_table.h"
#include "present/tables/cells.h"
#include "support/harness.h"
#include "support/made_up.h"

#include <math.h>

static Profile *make_profile(void)
{
    Profile *profile = made_up_profile();
    Process *first = made_up_process(profile, 1);
    Process *second = made_up_process(profile, 2);
    second->rank = 4;

    made_up_samples(profile, first, "main;solve;relax", 50, 1);
    made_up_samples(profile, first, "main;solve;solve;solve", 20, 2);
    made_up_samples(profile, second, "main;init;relax", 25, 3);
    made_up_samples(profile, second, "main", 5, 4);
    return profile;
}

/* The first two columns, as "name=value", indented by dots. */
static void assert_rows(const Table *table, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint row = 0; row < table->items->len; row++) {
        ItemId item = table_item(table, row);
        g_string_append_printf(text, "%s%.*s%s=%g", row > 0 ? " " : "", table_depth(table, item),
                               ".....", table_column(table, 0)->cell(table, item).text,
                               table_column(table, 1)->cell(table, item).number);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_recursion_counts_once(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    const FunctionCost *solve = &query_flat(query)->by_function[made_up_function(profile, "solve")];

    g_assert_cmpuint(solve->self.hits, ==, 20);
    g_assert_cmpuint(solve->total.hits, ==, 70);
    g_assert_cmpfloat(query_share(query, (Cost){solve->running_weight}), ==, 0.95);
    g_assert_cmpuint(
        flat_hottest_line(query_flat(query), made_up_function(profile, "relax"))->self.hits, ==,
        75);
}

static void test_sorting_and_searching(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Table) table = routines_table_new(query);
    assert_rows(table, "relax=0.75 solve=0.2 main=0.05 init=0");

    table_sort(table, table_column(table, 0), FALSE);
    assert_rows(table, "init=0 main=0.05 relax=0.75 solve=0.2");
    table_search(table, "IN");
    assert_rows(table, "init=0 main=0.05");
    table_sort(table, table_column(table, 1), TRUE);
    assert_rows(table, "main=0.05 init=0");
}

static void test_hot_path_ends_where_little_is_left(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    made_up_samples(profile, process, "main", 700, 1);
    made_up_samples(profile, process, "main;a", 200, 1);
    made_up_samples(profile, process, "main;a;b", 60, 1);
    made_up_samples(profile, process, "main;a;b;c", 25, 1);
    made_up_samples(profile, process, "main;a;b;c;d;e;f", 15, 1);

    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Table) table = tree_table_new(query, TREE_TOP_DOWN, TREE_USUAL_OPEN_SHARE);
    g_assert_cmpuint(table_function(table, tree_table_hottest(table)), ==,
                     made_up_function(profile, "c"));
}

static void test_top_down_opens_along_the_hot_path(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Table) table = tree_table_new(query, TREE_TOP_DOWN, 2);

    assert_rows(table, "main=1 .solve=0.7 ..relax=0.5 ..solve=0.2 .init=0.25");
    g_assert_cmpuint(table_row_of(table, tree_table_hottest(table)), ==, 2);

    table->kind->set_open(table, table_item(table, 1), FALSE);
    assert_rows(table, "main=1 .solve=0.7 .init=0.25");
    ItemId revealed = table_reveal(table, made_up_function(profile, "relax"));
    g_assert_cmpuint(table_row_of(table, revealed), ==, 2);
}

static void test_bottom_up_splits_self_time_by_caller(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Table) table = tree_table_new(query, TREE_BOTTOM_UP, 0.25);

    assert_rows(table,
                "relax=0.75 .solve=0.5 ..main=0.5 .init=0.25 ..main=0.25 solve=0.2 main=0.05");
}

static void test_flame_spans_nest(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(GArray) spans = flame_spans_new(query_tree(query), 0.6e9, 1e9, 0.21e9);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < spans->len; i++) {
        const FlameSpan *span = &g_array_index(spans, FlameSpan, i);
        FunctionId function = call_tree_node(query_tree(query), span->node)->function;
        g_string_append_printf(text, "%u:%s=%g-%g ", span->depth,
                               code_function(profile->code, function)->name, span->start / 1e9,
                               span->end / 1e9);
    }
    g_assert_cmpstr(text->str, ==, "0:main=0-1 1:solve=0-0.7 1:init=0.7-0.95 2:relax=0.7-0.95 ");
}

static guint64 hits_kept_by(Filter *filter)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, filter);
    filter_free(filter);
    return query_total(query).hits;
}

static void test_filters(void)
{
    Filter *filter = filter_new();
    g_array_append_vals(filter->ranks, &(NumberRange){3, 4}, 1);
    g_assert_cmpuint(hits_kept_by(filter), ==, 30);

    filter = filter_new();
    g_array_append_vals(filter->threads, &(NumberRange){1, 1}, 1);
    g_assert_cmpuint(hits_kept_by(filter), ==, 70);

    filter = filter_new();
    filter->from = 1.5;
    filter->to = 3.5;
    g_assert_cmpuint(hits_kept_by(filter), ==, 45);

    filter = filter_new();
    filter->within = g_strdup("init");
    g_assert_cmpuint(hits_kept_by(filter), ==, 25);
}

static void test_buckets_keep_every_hit(void)
{
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Hits) hits = hits_new(query, 0);

    for (guint64 size = 1; size <= 0x10000; size *= 4) {
        guint64 sum = 0;
        guint count = 0;
        Bucket bucket;
        for (guint position = 0; hits_next_bucket(hits, size, &position, &bucket); count++)
            sum += bucket.cost.hits;
        g_assert_cmpuint(sum, ==, 100);
        g_assert_cmpuint(count, ==, size <= 0x100 ? 3 : (size <= 0x1000 ? 2 : 1));
    }
}

static void test_keys_go_from_bar_to_bar(void)
{
    static const struct {
        ChartStep step;
        const char *function;
    } steps[] = {
        {CHART_STEP_LEFT, "relax"}, {CHART_STEP_RIGHT, "solve"}, {CHART_STEP_RIGHT, "solve"},
        {CHART_STEP_LEFT, "relax"}, {CHART_STEP_LEFT, "main"},   {CHART_STEP_LEFT, "main"},
        {CHART_STEP_UP, "relax"},
    };
    g_autoptr(Profile) profile = make_profile();
    g_autoptr(Query) query = made_up_query(profile, NULL);
    g_autoptr(Chart) chart = histogram_new(query, 0);
    histogram_set_bucket_size(chart, 1);

    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        chart->kind->step(chart, steps[i].step);
        g_assert_cmpuint(code_site(profile->code, chart->selected, 0)->function, ==,
                         made_up_function(profile, steps[i].function));
    }
}

static void test_units(void)
{
    static const struct {
        Unit unit;
        double value;
        const char *text;
    } cases[] = {
        {UNIT_SECONDS, 1.2449, "1.24 s"}, {UNIT_SECONDS, 0.0384, "38.4 ms"},
        {UNIT_SECONDS, 0.9999, "1.00 s"}, {UNIT_SECONDS, 0, "0 s"},
        {UNIT_BYTES, 512, "512 B"},       {UNIT_BYTES, 8.569e8, "817 MiB"},
        {UNIT_SHARE, 0.125, "12.5%"},     {UNIT_BYTES_PER_SECOND, 2 * MIB, "2.00 MiB/s"},
        {UNIT_SECONDS, 9999, "9999 s"},   {UNIT_SECONDS, 400000, "111 h"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = unit_format(cases[i].unit, cases[i].value);
        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

static void test_the_ends_of_a_range_are_told_apart(void)
{
    static const struct {
        double from;
        double to;
        const char *text;
    } cases[] = {
        {1.5, 4, "from 1.50 s to 4.00 s"},
        {0, 0.25, "from 0 s to 250 ms"},
        {104.717, 104.797, "from 104.717 s to 104.797 s"},
        {0.5, 0.50002, "from 500.000 ms to 500.020 ms"},
        {36000, 36036, "from 10.000 h to 10.010 h"},
        {104.717, INFINITY, "from 104.717 s on"},
        {0.25, INFINITY, "from 250 ms on"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = unit_format_time_range(cases[i].from, cases[i].to);
        g_assert_cmpstr(text, ==, cases[i].text);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/time/recursion", test_recursion_counts_once);
    g_test_add_func("/time/sort-and-search", test_sorting_and_searching);
    g_test_add_func("/time/hot-path-ends", test_hot_path_ends_where_little_is_left);
    g_test_add_func("/time/top-down", test_top_down_opens_along_the_hot_path);
    g_test_add_func("/time/bottom-up", test_bottom_up_splits_self_time_by_caller);
    g_test_add_func("/time/flame", test_flame_spans_nest);
    g_test_add_func("/time/filters", test_filters);
    g_test_add_func("/time/buckets", test_buckets_keep_every_hit);
    g_test_add_func("/time/bars", test_keys_go_from_bar_to_bar);
    g_test_add_func("/time/units", test_units);
    g_test_add_func("/time/range", test_the_ends_of_a_range_are_told_apart);
    return g_test_run();
}
