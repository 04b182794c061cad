/* cprof as a user or a script meets it. */

#include "support/json_report.h"

static void test_summary(void)
{
    g_autofree char *text = shell_output(
        "vmon -o run shares 0.4 > /dev/null && cprof \"$(which shares)\" run/vmon.out*");
    assert_contains(text, "shares 0.4");
    assert_contains(text, "heavy takes");
    assert_contains(text, "shares.c:");
    assert_contains(text, "Peak memory");
}

static void test_json_has_every_promised_field(void)
{
    static const char *const lists[][2] = {
        {"events", "name unit samples total"},
        {"functions", "name module file self total samples"},
        {"lines", "file line function self"},
        {"processes", "host pid rank command complete user_seconds system_seconds peak_rss_bytes"},
        {"budget", "kind seconds share"},
        {"findings", "kind text"},
        {"locks"},
        {"flow"},
        {"files"},
        {"messages"},
        {"regions"},
        {"warnings"},
    };
    g_autoptr(Report) report = report_of_recording("shares 0.2");
    g_assert_cmpint(json_object_get_int_member(report, "schema"), ==, 1);

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_auto(GStrv) keys = g_strsplit(lists[i][1] != NULL ? lists[i][1] : "", " ", -1);
        g_assert_cmpint(report_count(report, lists[i][0]) > 0, ==, keys[0] != NULL);
        for (char **key = keys; *key != NULL; key++)
            g_assert_true(json_object_has_member(report_row(report, lists[i][0], 0), *key));
    }
    g_assert_true(json_object_get_null_member(report_row(report, "processes", 0), "rank"));
    g_assert_cmpstr(row_text(report_find(report, "findings", "kind", "hotspot"), "function"), ==,
                    "heavy");
}

static void test_every_listed_view_prints(void)
{
    shell_ok("vmon -o run shares 0.2");
    g_autofree char *list = shell_output("cprof --list-views");
    g_auto(GStrv) names = g_strsplit(g_strchomp(list), "\n", -1);
    g_assert_cmpuint(g_strv_length(names), >=, 5);

    for (char **name = names; *name != NULL; name++) {
        g_autofree char *text = shell_output("cprof --view %s run", *name);
        g_assert_cmpuint(count_lines(text), >=, 2);
        assert_contains(text, "Profile of shares");
    }
}

static void test_any_column_as_the_gauge(void)
{
    g_autofree char *text =
        shell_output("vmon -o run sh -c 'head -c 3M /dev/zero > /dev/null; :' &&"
                     " cprof --view memory --metric write_bytes run");
    assert_contains(text, "shared pages counted once");
    assert_contains(strstr(text, "Data written, at its highest"), "3.00 MiB");
}

static void test_bad_inputs_are_named_and_the_rest_loads(void)
{
    static const char *const cases[][2] = {
        {"missing", "missing: No such file"},
        {"empty", "empty: the file is empty"},
        {"foreign", "foreign: it is neither a program nor"},
        {"stub", "stub: the file is cut off inside its header"},
        {"hollow", "hollow: the folder holds no recorded files"},
        {"pipe", "pipe: it is neither a file nor a folder"},
        {"/bin/true", "/bin/true: "},
    };
    shell_ok(
        "vmon -o run shares 0.2 && : > empty && seq 100 > foreign && mkdir hollow && mkfifo pipe &&"
        " head -c 50 run/vmon.out > stub");

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) alone = shell("cprof %s", cases[i][0]);
        g_assert_cmpint(alone->status, ==, 1);
        assert_contains(alone->errors, cases[i][1]);

        g_autoptr(Outcome) with_run = shell("cprof %s run", cases[i][0]);
        g_assert_cmpint(with_run->status, ==, 0);
        assert_contains(with_run->errors, cases[i][1]);
        assert_contains(with_run->output, "heavy");
    }
}

static void test_cut_off_file_loads_up_to_the_cut(void)
{
    shell_ok("vmon -o run shares 0.6 && truncate -s -25 run/vmon.out");
    g_autoptr(Report) report = report_of("run");

    g_assert_cmpfloat(report_self(report, "heavy"), >, 0.3);
    assert_contains(row_text(report_row(report, "warnings", 0), "text"), "run/vmon.out");
    assert_contains(row_text(report_row(report, "warnings", 0), "text"), "cut off");
}

static void test_order_and_repeats_do_not_matter(void)
{
    shell_ok("vmon -o run sh -c 'shares 0.1; shares 0.2'");
    g_autofree char *folder = shell_output("cprof --format json run");
    g_autofree char *reversed = shell_output("cprof --format json $(ls -r run/*)");
    g_autofree char *repeated = shell_output("cprof --format json run/vmon.out* run run/.");
    g_assert_cmpstr(reversed, ==, folder);
    g_assert_cmpstr(repeated, ==, folder);

    g_autoptr(Report) original = report_of("run");
    shell_ok("cp -r run copy");
    g_autoptr(Report) with_copy = report_of("run copy");
    g_assert_cmpfloat(report_sampled_seconds(with_copy), ==, report_sampled_seconds(original));
}

static void test_wrong_calls(void)
{
    static const WrongCall cases[] = {
        {"", 2, "name a run folder"},
        {"--view nonsense run", 2, "routines"},
        {"--format xml run", 2, "json"},
        {"--metric size run", 2, "rss"},
        {"--export report.doc run", 2, ".pdf"},
        {"--view routines --sort colour run", 2, "self_share"},
        {"--rank 3-1 run", 2, "'3-1'"},
        {"--time 5 run", 2, "1.5:4"},
        {"--rank 3 run", 1, "rank 3"},
        {"--event PAPI_FP_OPS run", 1, "PROF"},
        {"--within nowhere run", 1, "nowhere"},
        {"run > /dev/full", 1, "No space"},
    };

    shell_ok("vmon -o run shares 0.05");
    assert_wrong_calls("cprof", cases, G_N_ELEMENTS(cases));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/cprof/summary", test_summary);
    test_add("/cprof/json", test_json_has_every_promised_field);
    test_add("/cprof/views", test_every_listed_view_prints);
    test_add("/cprof/metric", test_any_column_as_the_gauge);
    test_add("/cprof/bad-inputs", test_bad_inputs_are_named_and_the_rest_loads);
    test_add("/cprof/cut-off", test_cut_off_file_loads_up_to_the_cut);
    test_add("/cprof/order", test_order_and_repeats_do_not_matter);
    test_add("/cprof/wrong-calls", test_wrong_calls);
    return g_test_run();
}
