/* However processes and threads begin and end, with every collector on: nothing dies, and nothing
 * is lost without a word. */

#include "support/json_report.h"
#include "support/machine.h"

#define WORK_SECONDS 0.2
#define SLACK 0.05

static Report *record(const char *scenario, int status)
{
    g_autofree char *command = g_strdup_printf(
        "ulimit -c 0; vmon -o run %s lives-traced %s; exit $?", machine_all_collectors(), scenario);
    g_autoptr(Outcome) outcome = shell_logging_work(command);
    g_assert_cmpint(outcome->status, ==, status);
    return report_of("run");
}

static gboolean is_complete(Report *report)
{
    return json_object_get_boolean_member(report_row(report, "processes", 0), "complete");
}

static void test_spawn_vfork_and_system(void)
{
    g_autoptr(Report) report = record("starts-children", 0);
    assert_near(report_total(report, "work"), work_seconds("work"), 2 * SLACK);
    g_assert_cmpfloat(row_number(report_find(report, "flow", "name", "works"), "calls"), ==, 3);
}

static void test_exec_after_blocking_and_resetting_signals(void)
{
    g_autoptr(Report) report = record("blocks-all-and-execs", 0);
    assert_near(report_total(report, "work"), work_seconds("work"), SLACK);
    g_assert_nonnull(report_find(report, "warnings", "kind", "unprofiled"));
}

static void test_smallest_stacks(void)
{
    g_autoptr(Report) report = record("has-the-smallest-stacks", 0);
    assert_near(report_total(report, "work"), work_seconds("work"), SLACK);
}

static void test_ten_thousand_threads_take_bounded_memory(void)
{
    g_autoptr(Report) report = record("has-ten-thousand-threads", 0);
    g_assert_cmpfloat(row_number(report_find(report, "flow", "name", "do_nothing"), "calls"), ==,
                      10000);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "peak_rss_bytes"), <, 64e6);
}

static void test_serial_and_parallel_work_weigh_alike(void)
{
    g_autoptr(Report) report = record("works-alone-and-together", 0);
    assert_near(report_total(report, "work"), work_seconds("work"), SLACK);
    assert_near(report_total(report, "work_in_parallel"), work_seconds("work_in_parallel"), SLACK);
}

static void test_violent_ends_lose_at_most_a_second(void)
{
    static const struct {
        const char *scenario;
        int signal;
    } ends[] = {
        {"is-terminated", SIGTERM}, {"aborts", SIGABRT}, {"dies-with-its-recorder", SIGKILL}};

    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autoptr(Report) report = record(ends[i].scenario, 128 + ends[i].signal);
        g_assert_cmpfloat(report_total(report, "work"), >, 1);
        g_assert_cmpfloat(row_number(report_find(report, "flow", "name", "work"), "calls"), >=, 5);
        g_assert_false(is_complete(report));
    }
}

static void test_exit_at_once_loses_nothing(void)
{
    g_autoptr(Report) report = record("exits-at-once", 5);
    assert_near(report_total(report, "work"), work_seconds("work"), SLACK);
    g_assert_true(is_complete(report));
}

static void test_daemon(void)
{
    g_autoptr(Report) report = record("becomes-a-daemon", 0);
    assert_near(report_total(report, "work"), work_seconds("work"), SLACK);
    g_assert_cmpuint(report_count(report, "processes"), ==, 2);
}

/* Each "host" is a set of namespaces, in which the program gets the same pid. */
static void test_equal_pids_on_two_hosts(void)
{
    const char *isolate = "unshare --user --map-root-user --uts --pid --fork --mount-proc";
    g_autoptr(Outcome) probe = shell("%s true", isolate);
    if (probe->status != 0) {
        g_test_skip("this machine allows no user namespaces");
        return;
    }

    shell_ok("for rank in 0 1; do SLURM_JOB_ID=5 SLURM_STEP_ID=0 SLURM_PROCID=$rank %s sh -c"
             " \"hostname node$rank; exec vmon -o run lives works\"; done",
             isolate);
    g_autoptr(Report) report = report_of("run");
    JsonObject *first = report_row(report, "processes", 0);
    JsonObject *second = report_row(report, "processes", 1);
    g_assert_cmpfloat(row_number(first, "pid"), ==, row_number(second, "pid"));
    g_assert_cmpstr(row_text(second, "host"), ==, "node1");
    assert_near(report_total(report, "work"), 2 * WORK_SECONDS, SLACK);
}

static void test_environment_is_not_recorded(void)
{
    shell_ok("SECRET=open-$((6 * 7))-sesame vmon -o run %s lives-traced starts-children",
             machine_all_collectors());
    shell_ok("test -s run/vmon.out && ! grep -r 42-sesame run");
}

static void test_read_only_folder(void)
{
    g_autoptr(Outcome) outcome =
        shell("VMON_DIR=/proc/no-such LD_PRELOAD=\"$VPROF_BUILD\"/src/collect/libvmon.so"
              " lives-traced starts-children");
    g_assert_cmpint(outcome->status, ==, 0);
    assert_contains(outcome->errors, "cannot write");
    g_assert_cmpuint(count_lines(outcome->errors), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/lives/children", test_spawn_vfork_and_system);
    test_add("/lives/exec", test_exec_after_blocking_and_resetting_signals);
    test_add("/lives/smallest-stacks", test_smallest_stacks);
    test_add("/lives/many-threads", test_ten_thousand_threads_take_bounded_memory);
    test_add("/lives/serial-and-parallel", test_serial_and_parallel_work_weigh_alike);
    test_add("/lives/violent-ends", test_violent_ends_lose_at_most_a_second);
    test_add("/lives/exit-at-once", test_exit_at_once_loses_nothing);
    test_add("/lives/daemon", test_daemon);
    test_add("/lives/two-hosts", test_equal_pids_on_two_hosts);
    test_add("/lives/environment", test_environment_is_not_recorded);
    test_add("/lives/read-only-folder", test_read_only_folder);
    return g_test_run();
}
