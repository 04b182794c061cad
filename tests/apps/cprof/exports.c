/* What cprof writes for other tools, as those tools read it. */

#include "support/json_report.h"

/* A function's amount in what callgrind_annotate prints. */
static double annotated(const char *options, const char *function)
{
    g_autoptr(Outcome) outcome =
        shell("callgrind_annotate --auto=no --threshold=100 %s profile |"
              " awk '/:%s( |$)/ {gsub(\",\", \"\", $1); sum += $1} END {printf \"%%.0f\", sum}'",
              options, function);
    g_assert_cmpstr(outcome->errors, ==, "");
    return g_ascii_strtod(outcome->output, NULL);
}

static void test_callgrind_counts_recursion_once(void)
{
    write_file("stacks", "main;a;b;a;b 5\nmain;a 3\nmain;b 2\nmain;(1) odd 4\n");
    shell_ok("cprof --format callgrind stacks > profile");

    assert_near(annotated("", "b"), 7, 0);
    assert_near(annotated("", "\\(1\\) odd"), 4, 0);
    assert_near(annotated("--inclusive=yes", "a"), 8, 0);
    assert_near(annotated("--inclusive=yes", "b"), 7, 0);
    assert_near(annotated("--inclusive=yes", "main"), 14, 0);
}

static void test_recording_in_both_formats(void)
{
    shell_ok("gcc -O2 -g -o shares \"$VPROF_SOURCE\"/tests/programs/shares.c");
    g_autoptr(Report) report = report_of_recording("./shares 0.4");
    shell_ok("cprof --format callgrind run > profile && cprof --format folded run > stacks");

    assert_near(annotated("", "heavy") / 1e9, report_self(report, "heavy"), 1e-9);
    assert_near(annotated("--inclusive=yes", "main") / 1e9, report_total(report, "main"), 1e-9);
    shell_ok("callgrind_annotate profile 2> errors | grep -E '^ *[0-9,]+ \\(.*The hot line' &&"
             " test ! -s errors");

    g_autoptr(Report) folded = report_of("stacks");
    assert_near(report_total(folded, "heavy") / report_total(folded, "main"),
                report_total(report, "heavy") / report_total(report, "main"), 1e-9);
    assert_near(row_number(report_row(folded, "events", 0), "total"),
                row_number(report_row(report, "events", 0), "samples"), 0);
}

static void test_folded_keeps_filters_and_weights(void)
{
    write_file("perf.txt", "a 1 1.0: 100 cycles:\n\t10 f;g (/a)\n\t20 main (/a)\n\n"
                           "a 1 2.0: 7 cycles:\n\t20 main (/a)\n\n"
                           "b 2 3.0: 5 cycles:\n\t20 other (/b)\n\n");
    g_autofree char *text = shell_output("cprof --format folded --pid 1 perf.txt");
    g_assert_cmpstr(text, ==, "main 7\nmain;f:g 100\n");
}

static void test_csv_of_any_table(void)
{
    static const WrongCall wrong[] = {
        {"--table counts stacks", 1, "no table 'counts'; its tables are: routines, "},
        {"--table callers --view tree stacks", 1, "its tables are: tree\n"},
        {"--table callers --format json stacks", 2, "only with --format csv"},
    };
    write_file("stacks", "main;a;b 5\nmain;a 3\nmain;b 2\n");

    g_autofree char *callers =
        shell_output("cprof --table Callers --routine b stacks | cut -d, -f1,2");
    g_assert_cmpstr(callers, ==, "caller,total\na,5\nmain,2\n");
    g_autofree char *tree = shell_output("cprof --table tree --bottom-up stacks | cut -d, -f1,2");
    g_assert_true(g_str_has_prefix(tree, "routine,self\nb,7\n"));
    assert_wrong_calls("cprof", wrong, G_N_ELEMENTS(wrong));
}

static void test_what_perf_does_not_tell_is_empty(void)
{
    write_file("perf.txt", "swapper 0 1.0: 20 cycles:\n\t10 idle (/a)\n\n"
                           "solver 7 1.0: 30 cycles:\n\t20 main (/b)\n\n"
                           "solver 7 1.1: 30 cycles:\n\t20 main (/b)\n\n");
    g_autofree char *rows = shell_output("cprof --table processes perf.txt | cut -d, -f1,4-6,10");
    g_assert_cmpstr(rows, ==,
                    "process,user,system,peak_rss,depth\n"
                    "swapper (pid 0),,,,0\n"
                    "solver (pid 7),,,,0\n");

    g_autofree char *summary = shell_output("cprof perf.txt");
    assert_contains(summary, "Profile of solver");
}

/* Seventeen digits of these have an exponent and no point. */
static void test_json_of_round_nanoseconds(void)
{
    write_file("perf.txt", "a 1 1.0: 20 cpu-clock:\n\t10 twenty (/a)\n\n"
                           "a 1 2.0: 3 cpu-clock:\n\t20 three (/a)\n\n");
    shell_ok("cprof --format json perf.txt | python3 -m json.tool");
    g_autoptr(Report) report = report_of("perf.txt");
    assert_near(row_number(report_find(report, "functions", "name", "twenty"), "self"), 2e-8,
                1e-20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/exports/callgrind-recursion", test_callgrind_counts_recursion_once);
    test_add("/exports/recording", test_recording_in_both_formats);
    test_add("/exports/folded-weights", test_folded_keeps_filters_and_weights);
    test_add("/exports/csv", test_csv_of_any_table);
    test_add("/exports/unknown-is-empty", test_what_perf_does_not_tell_is_empty);
    test_add("/exports/json-numbers", test_json_of_round_nanoseconds);
    return g_test_run();
}
