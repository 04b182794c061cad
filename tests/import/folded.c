/* Folded stacks, as tools write them and as people edit them. */

#include "support/json_report.h"

static void test_same_however_it_is_saved(void)
{
    static const char *const texts[] = {
        "main;std::map<int, int>::at(int const&) 3\nmain;relax 5\nmain 2\n",
        "\xef\xbb\xbfmain;std::map<int, int>::at(int const&) 3\r\nmain;relax 5\r\nmain 2",
        "# Monday\n\n main ; std::map<int, int>::at(int const&)\t3 \nmain;relax;  5.0\nmain 2\n\n",
        "main;relax 2.5\nmain;std::map<int, int>::at(int const&) 3\rmain 2e0\nmain;relax 2.5",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        write_file("stacks", texts[i]);
        g_autoptr(Report) report = report_of("stacks");
        assert_near(report_self(report, "std::map<int, int>::at(int const&)"), 3, 0);
        assert_near(report_self(report, "relax"), 5, 0);
        assert_near(report_total(report, "main"), 10, 0);
        g_assert_cmpuint(report_count(report, "functions"), ==, 3);
        report_assert_no_warnings(report);
    }
}

static void test_weights_in_nanoseconds(void)
{
    write_file("stacks", "main;a 86400000000001\nmain;b 1\n");
    g_autofree char *text = shell_output("cprof --format folded stacks");
    g_assert_cmpstr(text, ==, "main;a 86400000000001\nmain;b 1\n");
}

static void test_many_small_weights(void)
{
    shell_ok("for i in {1..5000}; do echo 'main;small 0.0004'; done > stacks &&"
             " echo 'main;big 1.0' >> stacks");
    g_autoptr(Report) report = report_of("stacks");
    assert_near(report_self(report, "small"), 2, 0);
    assert_near(report_self(report, "big"), 1, 0);
    report_assert_no_warnings(report);
}

static void test_weights_in_seconds(void)
{
    write_file("stacks", "main;a .000000375\nmain;b 1.25e-7\n");
    g_autofree char *folded = shell_output("cprof --format folded stacks");
    g_assert_cmpstr(folded, ==, "main;a 3.75e-07\nmain;b 1.25e-07\n");

    shell_ok("cprof --view routines stacks | grep -E '3.75e-07 +75.0%%'");
    shell_ok("cprof stacks | grep 'covering 5e-07 samples'");
    g_autofree char *callgrind = shell_output("cprof --format callgrind stacks");
    assert_contains(callgrind, "samples times 1000000000\n");
    assert_contains(callgrind, "totals: 500\n");
}

static void test_files_of_different_precision_add_up(void)
{
    static const char *const orders[] = {"fine large", "large fine"};
    write_file("fine", "main;a 0.3333333333333333\nmain;b 0.000001\n");
    write_file("large", "main;a 70000\nmain;c 0.5\n");

    for (gsize i = 0; i < G_N_ELEMENTS(orders); i++) {
        g_autoptr(Report) report = report_of(orders[i]);
        g_assert_cmpuint(report_count(report, "events"), ==, 1);
        assert_near(report_self(report, "a"), 70000 + 1.0 / 3, 1e-9);
        assert_near(report_self(report, "b"), 1e-6, 1e-15);
        assert_near(report_self(report, "c"), 0.5, 0);
        report_assert_no_warnings(report);
    }

    g_autoptr(Report) compared = report_of("--baseline fine large");
    assert_near(row_number(report_row(compared, "changes", 0), "before"), 1.0 / 3 + 1e-6, 1e-9);
    assert_near(row_number(report_row(compared, "changes", 0), "after"), 70000.5, 0);
}

static void test_what_is_wrong_is_said(void)
{
    static const WrongCall calls[] = {
        {"comma", 0, "1 line was left out, line 2"},
        {"compared", 0, "two numbers"},
        {"zero", 1, "no samples"},
        {"log", 1, "neither a program nor"},
        {"heavy", 0, "too large"},
        {"light", 0, "2 weights are too small"},
        {"long", 0, "at most 1 MiB"},
    };
    write_file("comma", "a;b 1\na;c 1,234\na;d 2\n");
    write_file("compared", "a;b 1 2\na;c 3 4\n");
    write_file("light", "a;b 1e9\na;c 1e-9\na;d 1e-30\n");
    write_file("zero", "a;b 0\n");
    write_file("log", "step took 12\nstep took 14\n");
    shell_ok("for i in {1..9}; do echo 'a;b 1e15'; done > heavy &&"
             " (echo 'a;b 1'; head -c 2M /dev/zero | tr '\\0' x; echo ' 1') > long");
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static void test_every_view_prints(void)
{
    write_file("stacks", "main;relax 5\n");
    g_autofree char *views = shell_output("for view in $(cprof --list-views); do"
                                          " cprof --view $view stacks > text || exit;"
                                          " if grep -q relax text; then echo $view; fi; done");
    g_assert_cmpstr(views, ==, "overview\nroutines\nsource\ntree\ngraph\n");
    shell_ok("cprof --export report.pdf stacks && pdftotext report.pdf - | grep relax");
}

/* Nothing tells how many samples are behind a weight such as 0.25. */
static void test_only_counts_have_a_sampling_error(void)
{
    write_file("counts", "main;a 3\nmain;b 1\n");
    write_file("seconds", "main;a 0.75\nmain;b 0.25\n");
    g_autofree char *counts = shell_output("cprof counts");
    g_autofree char *seconds = shell_output("cprof seconds");
    assert_contains(counts, "so few samples");
    g_assert_null(strstr(seconds, "percentage points"));
}

/* Adding a run to its own export would double it. */
static void test_export_in_a_run_folder_is_left_out(void)
{
    shell_ok("vmon -o run shares 0.1 && cprof --format folded run > run/stacks.folded");
    g_autoptr(Report) report = report_of("run");
    g_autoptr(Report) export = report_of("run/stacks.folded");
    const char *name = row_text(report_row(export, "events", 0), "name");
    g_assert_null(report_find(report, "events", "name", name));
    g_assert_cmpuint(report_count(report, "processes"), ==, 1);
    report_assert_no_warnings(report);
}

static void test_files_by_flamegraph(void)
{
    static const struct {
        const char *name;
        double weight;
    } files[] = {{"dd-stacks", 101010100}, {"iperf-stacks-pidtid", 200}, {"vertx-stacks", 285}};
    g_autofree char *folder = outside_data("folded");

    for (gsize i = 0; folder != NULL && i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path =
            g_strdup_printf("'%s/perf-%s-01-collapsed-all.txt'", folder, files[i].name);
        g_autoptr(Report) report = report_of(path);
        assert_near(row_number(report_row(report, "events", 0), "total"), files[i].weight, 0);

        /* Some of its names differ only by a space before them. */
        if (strstr(path, "vertx") == NULL)
            shell_ok("diff <(cprof --format folded %s | sort) <(sort %s)", path, path);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/folded/however-saved", test_same_however_it_is_saved);
    test_add("/folded/large-weights", test_weights_in_nanoseconds);
    test_add("/folded/small-weights", test_many_small_weights);
    test_add("/folded/weights-in-seconds", test_weights_in_seconds);
    test_add("/folded/different-precision", test_files_of_different_precision_add_up);
    test_add("/folded/wrong", test_what_is_wrong_is_said);
    test_add("/folded/every-view", test_every_view_prints);
    test_add("/folded/sampling-error", test_only_counts_have_a_sampling_error);
    test_add("/folded/export-in-run-folder", test_export_in_a_run_folder_is_left_out);
    test_add("/folded/by-flamegraph", test_files_by_flamegraph);
    return g_test_run();
}
