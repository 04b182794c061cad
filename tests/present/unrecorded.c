/* In JSON, what an input does not record is null, and a recorded zero is zero. */

#include "support/json_report.h"

#define PROCMON_HEAD "# procmon version: 1\n# pid: 12\n# parent: 1\n"

/* The names of the fields of a list's first row that are null, in their order. */
static void assert_nulls(const char *input, const char *list, const char *expected)
{
    g_autoptr(Report) report = report_of(input);
    JsonObject *row = report_row(report, list, 0);
    g_autoptr(GList) keys = json_object_get_members(row);
    g_autoptr(GString) nulls = g_string_new(NULL);

    for (const GList *key = keys; key != NULL; key = key->next) {
        if (json_object_get_null_member(row, key->data))
            g_string_append_printf(nulls, "%s ", (const char *)key->data);
    }
    g_assert_cmpstr(g_strchomp(nulls->str), ==, expected);
}

static void test_other_profilers(void)
{
    write_file("stacks", "main;relax 5\n");
    assert_nulls(
        "stacks", "processes",
        "pid parent_pid rank exit_status signal elapsed_seconds user_seconds system_seconds "
        "collector_seconds peak_rss_bytes");

    write_file("perf.txt", "a 7 1.0: cycles:\n\t10 f (/a)\n\na 7 2.0: cycles:\n\t10 f (/a)\n");
    assert_nulls("perf.txt", "processes",
                 "parent_pid rank exit_status signal user_seconds system_seconds collector_seconds "
                 "peak_rss_bytes");
}

static void test_traces(void)
{
    const char *picl = "\"$VPROF_SOURCE\"/tests/fuzz/seeds/picl-new.trf";
    assert_nulls(picl, "processes",
                 "parent_pid exit_status signal user_seconds system_seconds collector_seconds "
                 "peak_rss_bytes");
    assert_nulls(picl, "lanes", "tid");
}

static void test_columns_cut_out_of_a_procmon_file(void)
{
    write_file("times", PROCMON_HEAD "time_s\tuser_s\tsystem_s\n0.5\t0\t0\n# exit status: 0\n");
    assert_nulls("times", "processes", "rank signal collector_seconds peak_rss_bytes");

    write_file("sizes", PROCMON_HEAD "time_s\trss_kib\tuser_s\n0.5\t900\t0.25\n# exit status: 0\n");
    assert_nulls("sizes", "processes", "rank signal system_seconds collector_seconds");
}

static void test_own_recording(void)
{
    shell_ok("vmon --io -o run /bin/echo hello | cat");
    assert_nulls("run", "processes", "rank signal");
    assert_nulls("run", "files", "largest_size");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/unrecorded/other-profilers", test_other_profilers);
    test_add("/unrecorded/traces", test_traces);
    test_add("/unrecorded/procmon-columns", test_columns_cut_out_of_a_procmon_file);
    test_add("/unrecorded/own-recording", test_own_recording);
    return g_test_run();
}
