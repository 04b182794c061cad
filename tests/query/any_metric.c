/* A metric that the product has never heard of, of signed bytes, reaches every view and export. */

#include "export/callgrind.h"
#include "export/classic/text.h"
#include "export/folded.h"
#include "export/json.h"
#include "features/composition.h"
#include "features/messages/export/chrome.h"
#include "features/tree/dot.h"
#include "present/render/csv.h"
#include "present/render/export.h"
#include "present/render/text.h"
#include "support/harness.h"
#include "support/made_up.h"

#include <json-glib/json-glib.h>
#include <math.h>

#define NAME "held"

enum {
    KIB = 1024,
    WIDE_LABEL = 70000,
};

static void add_change(Profile *profile, Series *series, double time, const char *stack,
                       gint64 kibibytes)
{
    series_add(series, (Sample){time, made_up_stack(profile, stack), kibibytes > 0 ? 1 : -1,
                                kibibytes * KIB, WIDE_LABEL});
}

/* The level is 100, 400, 460 at the peak, 160 and 200. A second thread frees what the first took.
 */
static Profile *make_profile(MetricAggregate aggregate, gint64 table_kibibytes)
{
    Profile *profile = made_up_profile();
    Process *process = made_up_process(profile, 1);
    Metric *held = profile_add_metric(
        profile, (Metric){NAME, UNIT_BYTES, 1, MEANING_LIVE, aggregate, ORIGIN_EXACT});
    Series *first = thread_series(process_thread(process, 1), held, NO_PERIOD);
    Series *second = thread_series(process_thread(process, 2), held, NO_PERIOD);

    add_change(profile, first, 1, "main;table", table_kibibytes);
    add_change(profile, first, 2, "main;solve;work", 300);
    add_change(profile, second, 3, "main;solve;buffer", 60);
    add_change(profile, second, 4, "main;solve;work", -300);
    add_change(profile, first, 5, "main;solve;buffer", 40);
    made_up_samples(profile, process, "main;other", 600, 6);
    return profile;
}

static Filter *choose_metric(void)
{
    Filter *filter = filter_new();
    filter->metric = g_strdup(NAME);
    return filter;
}

static void assert_costs(const Query *query, const char *name, guint64 self, guint64 total)
{
    const FunctionCost *cost =
        &query_flat(query)->by_function[made_up_function(query->profile, name)];
    g_assert_cmpuint(cost->self.weight, ==, self * KIB);
    g_assert_cmpuint(cost->total.weight, ==, total * KIB);
}

static void test_cpu_time_stays_first(void)
{
    g_autoptr(Profile) profile = profile_new();
    profile_add_metric(profile, traced_calls_metric);
    profile_add_metric(profile, (Metric){NAME, UNIT_BYTES, 1, MEANING_LIVE});
    profile_add_metric(profile, cpu_time_metric);
    profile_finish(profile);

    g_assert_cmpstr(profile_metric(profile, 0)->name, ==, "PROF");
    g_assert_cmpstr(profile_metric(profile, 1)->name, ==, NAME);
}

static void test_labels_of_any_width_are_kept(void)
{
    g_autoptr(Series) series = series_new(&cpu_time_metric, 10);
    series_add(series, (Sample){1, .hits = 3, .label = SAMPLE_IN_PAGE_FAULT});
    series_add(series, (Sample){2, .hits = 1, .label = WIDE_LABEL});

    g_assert_cmpuint(series_sample(series, 0).label, ==, SAMPLE_IN_PAGE_FAULT);
    g_assert_cmpint(series_sample(series, 0).value, ==, 30);
    g_assert_cmpuint(series_sample(series, 1).label, ==, WIDE_LABEL);
}

static void test_each_aggregate_within_a_time(void)
{
    static const struct {
        MetricAggregate aggregate;
        double from;
        double to;
        guint64 table, work, buffer;
    } cases[] = {
        {AGGREGATE_SUM, 0, INFINITY, 100, 0, 100},
        {AGGREGATE_SUM, 1.5, 3.5, 0, 300, 60},
        {AGGREGATE_SUM, 3.5, 6, 0, 0, 40},
        {AGGREGATE_FINAL_LEVEL, 0, INFINITY, 100, 0, 100},
        {AGGREGATE_FINAL_LEVEL, 2.5, 3, 100, 300, 60},
        {AGGREGATE_PEAK_LEVEL, 0, INFINITY, 100, 300, 60},
        {AGGREGATE_PEAK_LEVEL, 0, 2.5, 100, 300, 0},
        {AGGREGATE_PEAK_LEVEL, 3.5, 6, 100, 300, 60},
        {AGGREGATE_PEAK_LEVEL, 4.5, 6, 100, 0, 100},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = make_profile(cases[i].aggregate, 100);
        g_autoptr(Filter) filter = choose_metric();
        filter->from = cases[i].from;
        filter->to = cases[i].to;
        g_autoptr(Query) query = made_up_query(profile, filter);

        assert_costs(query, "table", cases[i].table, cases[i].table);
        assert_costs(query, "work", cases[i].work, cases[i].work);
        assert_costs(query, "solve", 0, cases[i].work + cases[i].buffer);
    }
}

static void test_filters_of_stacks(void)
{
    g_autoptr(Profile) profile = make_profile(AGGREGATE_PEAK_LEVEL, 100);
    g_autoptr(Filter) filter = choose_metric();
    filter->within = g_strdup("solve");
    filter->excluded = g_strdup("work");
    g_autoptr(Query) query = made_up_query(profile, filter);

    assert_costs(query, "table", 0, 0);
    assert_costs(query, "work", 0, 0);
    assert_costs(query, "solve", 300, 360);
}

static char *print_view(const Query *query, const char *name, gboolean as_csv)
{
    g_autoptr(Document) document =
        view_make_document(view_named(name), query, &(ViewOptions){MEDIUM_TERMINAL});
    GString *output = g_string_new(NULL);

    if (as_csv)
        csv_render(document_block(document, document->blocks->len - 1)->table, output);
    else
        text_render(document, output);
    return g_string_free(output, FALSE);
}

static void assert_matches(const char *text, const char *pattern)
{
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
        g_error("\"%s\" is not in:\n%s", pattern, text);
}

static void test_views(void)
{
    static const char *const expected[][2] = {
        {"overview", "work has 65.2% of the event held \\(300 KiB\\)"},
        {"routines", "^  work +300 KiB +65.2%"},
        {"tree", "^    solve +360 KiB +78.3%"},
        {"source", "^work: self 300 KiB \\(65.2%\\)"},
        {"source", "^ +65.2% +65.2% +119"},
        {"graph", "solve +work +300 KiB"},
    };
    g_autoptr(Profile) profile = make_profile(AGGREGATE_PEAK_LEVEL, 100);
    g_autoptr(Filter) filter = choose_metric();
    g_autoptr(Query) query = made_up_query(profile, filter);

    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autofree char *text = print_view(query, expected[i][0], FALSE);
        assert_matches(text, expected[i][1]);
    }

    /* Bytes cost no time. */
    g_assert_cmpfloat(finding_at(query_findings(query), 0)->seconds, ==, 0);
}

static void test_report_with_flame_graph(void)
{
    g_autoptr(Profile) profile = make_profile(AGGREGATE_PEAK_LEVEL, 100);
    g_autoptr(Filter) filter = choose_metric();
    g_autoptr(Query) query = made_up_query(profile, filter);
    g_autoptr(GPtrArray) views = views_with_data(query);
    g_autoptr(Document) report = views_make_document(views, query, &(ViewOptions){MEDIUM_PAPER});
    g_assert_true(export_document(report, "report.pdf", NULL));

    g_autofree char *text = shell_output("pdftotext report.pdf -");
    assert_contains(text, "Full width: 460 KiB (held)");
    assert_contains(text, "Its hottest line is made_up.c:119");
}

static void test_comparison(void)
{
    g_autoptr(Profile) profile = make_profile(AGGREGATE_PEAK_LEVEL, 150);
    profile->baseline = make_profile(AGGREGATE_PEAK_LEVEL, 100);
    profile_finish(profile->baseline);
    g_autoptr(Filter) filter = choose_metric();
    g_autoptr(Query) query = made_up_query(profile, filter);

    g_autofree char *summary = view_named("compare")->headline(query);
    assert_contains(summary, "from 460 KiB to 510 KiB");
    assert_contains(summary, "in table: +50.0 KiB (+50.0%)");
}

static void test_exports_of_stacks(void)
{
    g_autoptr(Profile) profile = make_profile(AGGREGATE_PEAK_LEVEL, 100);
    g_autoptr(Filter) filter = choose_metric();
    g_autoptr(Query) query = made_up_query(profile, filter);
    g_autoptr(GString) output = g_string_new(NULL);

    folded_render(query, output);
    g_assert_cmpstr(output->str, ==,
                    "main;solve;work 307200\nmain;solve;buffer 61440\nmain;table 102400\n");
    callgrind_render(query, output);
    assert_contains(output->str, "\ntotals: 471040\n");
    dot_render(query, 0, output);
    assert_contains(output->str, "solve\\n78.3% (self 0.0%)");

    ClassicOptions options = {{[GROUP_BY_FUNCTION] = TRUE},
                              .aggregate_from = CLASSIC_USUAL_AGGREGATE_FROM};
    g_autoptr(Classic) classic = classic_new(query, &options, NULL);
    classic_text_render(classic, output);
    assert_matches(output->str, "^ *65.2% +work");

    g_autofree char *csv = print_view(query, "routines", TRUE);
    assert_matches(csv, "^work,307200,0.652");

    FILE *file = fopen("timeline.json", "w");
    g_assert_true(chrome_write(query, file, NULL));
    g_assert_cmpint(fclose(file), ==, 0);
    g_autofree char *begun = shell_output("grep '\"ph\":\"B\"' timeline.json | grep -c '\"work\"'");
    g_assert_cmpstr(begun, ==, "1\n");
}

static void test_json_with_the_tables_of_a_view(void)
{
    g_autoptr(Profile) profile = make_profile(AGGREGATE_PEAK_LEVEL, 100);
    g_autoptr(Filter) filter = choose_metric();
    g_autoptr(Query) query = made_up_query(profile, filter);
    g_autoptr(Document) tree =
        view_make_document(view_named("tree"), query, &(ViewOptions){MEDIUM_TERMINAL});
    g_autoptr(GString) output = g_string_new(NULL);
    json_render(query, tree, output);

    g_autoptr(JsonNode) root = json_from_string(output->str, NULL);
    JsonObject *report = json_node_get_object(root);
    JsonObject *metric =
        json_array_get_object_element(json_object_get_array_member(report, "events"), 1);
    g_assert_cmpstr(json_object_get_string_member(metric, "unit"), ==, "bytes");
    g_assert_cmpfloat(json_object_get_double_member(metric, "total"), ==, 460 * KIB);

    JsonObject *line =
        json_array_get_object_element(json_object_get_array_member(report, "lines"), 0);
    g_assert_cmpstr(json_object_get_string_member(line, "function"), ==, "work");
    g_assert_cmpfloat(json_object_get_double_member(line, "self"), ==, 300 * KIB);

    JsonObject *table =
        json_array_get_object_element(json_object_get_array_member(report, "tables"), 0);
    JsonObject *row = json_array_get_object_element(json_object_get_array_member(table, "rows"), 1);
    g_assert_cmpstr(json_object_get_string_member(table, "name"), ==, "tree");
    g_assert_cmpstr(json_object_get_string_member(row, "routine"), ==, "solve");
    g_assert_cmpint(json_object_get_int_member(row, "depth"), ==, 1);
    g_assert_cmpfloat(json_object_get_double_member(row, "total"), ==, 360 * KIB);
    g_assert_true(json_object_get_null_member(row, "calls"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/any-metric/order", test_cpu_time_stays_first);
    test_add("/any-metric/labels", test_labels_of_any_width_are_kept);
    test_add("/any-metric/aggregates", test_each_aggregate_within_a_time);
    test_add("/any-metric/filters", test_filters_of_stacks);
    test_add("/any-metric/views", test_views);
    test_add("/any-metric/report", test_report_with_flame_graph);
    test_add("/any-metric/comparison", test_comparison);
    test_add("/any-metric/exports", test_exports_of_stacks);
    test_add("/any-metric/json", test_json_with_the_tables_of_a_view);
    return g_test_run();
}
