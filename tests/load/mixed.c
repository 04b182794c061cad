/* Files that are not of one plain run: what is added together is told, and invents nothing. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/machine.h"

#define BUILD_LINKED                                                                               \
    "gcc -g -O2 " PROGRAMS "shares.c " COLLECTOR_FOLDER "/vmonauto.o" LINK_COLLECTOR

static gboolean has_warning(Report *report, const char *kind)
{
    return report_find(report, "warnings", "kind", kind) != NULL;
}

static void test_ranks_of_two_runs(void)
{
    shell_ok(BUILD_LINKED);
    shell_ok("PMI_RANK=1 ./a.out 0.05; sleep 0.1; PMI_RANK=0 ./a.out 0.05; sleep 0.1;"
             " ./a.out 0.05; true");
    g_autoptr(Report) ranks = report_of("vmon.out.[01]");
    g_assert_true(has_warning(ranks, "mixed-runs"));
    g_autoptr(Report) with_serial_run = report_of("vmon.out vmon.out.0");
    g_assert_true(has_warning(with_serial_run, "mixed-runs"));
}

static void test_jobs_of_different_sizes_make_no_imbalance(void)
{
    write_file("scaling", "PMI_RANK=0 shares 0.6; sleep 0.1\n"
                          "PMI_RANK=0 shares 0.3 & PMI_RANK=1 shares 0.3; wait\n");
    g_autoptr(Report) report = report_of_recording("sh scaling");
    g_assert_null(report_find(report, "findings", "kind", "imbalance"));
    assert_contains(row_text(report_find(report, "warnings", "kind", "mixed-runs"), "text"),
                    "rank 0 ran more than once");
}

static void test_a_run_on_another_event_is_no_lack_of_samples(void)
{
    if (!machine_can_sample("page-faults"))
        return;

    shell_ok("vmon -o time shares 0.5 && vmon -o faults --event page-faults@2 shares 0.5");
    g_autoptr(Report) report = report_of("time faults");
    g_assert_false(has_warning(report, "unsampled-time"));
}

static void test_another_profilers_file_beside_a_run(void)
{
    write_file("stacks.folded", "main;solve 5\n");
    shell_ok("vmon -o run shares 0.05");
    g_autofree char *summary = shell_output("cprof run stacks.folded");
    assert_contains(summary, "stacks.folded is another profiler's file");
    g_assert_true(g_regex_match_simple("Elapsed +[0-9.]+ m?s\n", summary, 0, 0));
}

static void test_a_child_behind_an_unrecorded_shell_is_not_missing(void)
{
    write_file("parent.c", "#include <stdlib.h>\n"
                           "int main(void) { return system(\"./a.out 0.4; true\"); }\n");
    shell_ok(BUILD_LINKED " && gcc parent.c -o parent " COLLECTOR_FOLDER
                          "/vmonauto.o" LINK_COLLECTOR);
    shell_ok("./parent");
    g_autoptr(Report) both = report_of(".");
    g_assert_false(has_warning(both, "missing-children"));
    g_autoptr(Report) parent = report_of("vmon.out");
    g_assert_true(has_warning(parent, "missing-children"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/mixed/runs", test_ranks_of_two_runs);
    test_add("/mixed/jobs", test_jobs_of_different_sizes_make_no_imbalance);
    test_add("/mixed/events", test_a_run_on_another_event_is_no_lack_of_samples);
    test_add("/mixed/profilers", test_another_profilers_file_beside_a_run);
    test_add("/mixed/children", test_a_child_behind_an_unrecorded_shell_is_not_missing);
    return g_test_run();
}
