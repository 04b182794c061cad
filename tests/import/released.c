/* A small run of each format version, which every later VProf must open whole. */

#include "support/json_report.h"

static void test_version_1(void)
{
    g_autoptr(Report) report = report_of("\"$VPROF_SOURCE\"/tests/data/version-1");
    JsonObject *process = report_row(report, "processes", 0);

    g_assert_cmpstr(row_text(process, "command"), ==, "./shares 0.2");
    g_assert_true(json_object_get_boolean_member(process, "complete"));
    g_assert_cmpfloat(row_number(report_row(report, "events", 0), "samples"), ==, 50);
    g_assert_cmpfloat(row_number(report_find(report, "files", "path", "<stdout>"), "bytes_written"),
                      ==, 5);
    g_assert_null(report_find(report, "warnings", "kind", "damaged"));

    g_autoptr(Report) monitor = report_of("\"$VPROF_SOURCE\"/tests/data/version-1/procmon_*");
    assert_near(report_kernel_seconds(monitor), 0.2, 0.02);
    report_assert_no_warnings(monitor);
}

static void test_stored_names_version_1(void)
{
    g_autofree char *text = shell_output("cprof -n -e \"$VPROF_SOURCE\"/tests/data/names-1 2>&1");
    assert_contains(text, " 38 heavy\n 13 light\n");
    assert_contains(text, "    7    38     WORK_FOR(3 * seconds); /* The hot line. */\n");
    g_assert_null(strstr(text, "warning"));
}

static void test_merged_version_1(void)
{
    g_autofree char *text =
        shell_output("cprof -n -r \"$VPROF_SOURCE\"/tests/data/merged-1/job.vmon");
    assert_contains(text, " 293 300 301 heavy\n 107 100  99 light\n");
}

static void test_short_processes_version_1(void)
{
    g_autoptr(Report) report = report_of("\"$VPROF_SOURCE\"/tests/data/short-1");
    g_assert_cmpuint(report_count(report, "processes"), ==, 2);
    g_assert_true(json_object_get_boolean_member(
        report_find(report, "processes", "command", "/bin/echo hello"), "complete"));
    g_assert_cmpfloat(row_number(report_find(report, "processes", "command", "$$"), "signal"), ==,
                      SIGKILL);
    g_assert_null(report_find(report, "warnings", "kind", "damaged"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/released/version-1", test_version_1);
    test_add("/released/stored-names-1", test_stored_names_version_1);
    test_add("/released/merged-1", test_merged_version_1);
    test_add("/released/short-1", test_short_processes_version_1);
    return g_test_run();
}
