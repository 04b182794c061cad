/* Records programs whose right answer is known. */

#include "support/json_report.h"

/* A few ticks at each end of a stretch of work; more go astray on a busy machine. */
#define SLACK 0.05

static void test_three_to_one(void)
{
    g_autoptr(Report) report = report_of_recording("shares 2");
    double total = report_sampled_seconds(report);

    assert_near(report_self(report, "heavy") / total, work_seconds("heavy") / work_seconds_in_all(),
                0.04);
    assert_near(report_self(report, "light") / total, work_seconds("light") / work_seconds_in_all(),
                0.04);
    g_assert_cmpfloat(report_total(report, "main") / total, >=, 0.99);
    assert_near(total / report_program_seconds(report), 1, 0.05);
    assert_near(total, work_seconds_in_all(), 0.1);
    report_assert_no_warnings(report);

    JsonObject *line = report_row(report, "lines", 0);
    g_autofree char *source =
        shell_output("sed -n %.0fp '%s'", row_number(line, "line"), row_text(line, "file"));
    assert_contains(source, "The hot line.");
    g_assert_cmpstr(row_text(report_find(report, "findings", "kind", "hotspot"), "function"), ==,
                    "heavy");
}

static void test_totals_hold_at_any_rate(void)
{
    g_autoptr(Report) slow = report_of_recording("--rate 50 shares 1");
    assert_near(report_sampled_seconds(slow), work_seconds_in_all(), SLACK);
    assert_near(row_number(report_row(slow, "events", 0), "samples"), 50 * work_seconds_in_all(),
                3);

    static const int rates[] = {100, 1000, 4000};
    for (gsize i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autofree char *command = g_strdup_printf("--rate %d shares 2", rates[i]);
        g_autoptr(Report) report = report_of_recording(command);
        assert_near(report_sampled_seconds(report), work_seconds_in_all(), 2 * SLACK);
    }
}

static void test_every_thread(void)
{
    g_autoptr(Report) report = report_of_recording("shapes threads");
    assert_near(report_total(report, "run_posix_thread"), work_seconds("first_work"), SLACK);
    assert_near(report_total(report, "run_c11_thread"), work_seconds("second_work"), SLACK);
    assert_near(report_total(report, "main"), work_seconds("third_work"), SLACK);
}

/* A quarter of the threads get a sample, so the count is binomial. */
static void test_threads_shorter_than_a_period(void)
{
    g_autoptr(Report) report = report_of_recording("shapes short-threads");
    assert_near(report_total(report, "run_short_thread") / work_seconds("run_short_thread"), 1,
                0.2);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "peak_rss_bytes"), <, 16e6);
}

static void test_time_after_a_threads_last_sample(void)
{
    g_autoptr(Report) report = report_of_recording("shapes unseen-end");
    assert_near(report_total(report, "run_unseen_at_last"), work_seconds("run_unseen_at_last"),
                SLACK);
}

static void test_forked_children(void)
{
    g_autoptr(Report) report = report_of_recording("shapes forks");
    g_assert_cmpuint(report_count(report, "processes"), ==, 3);
    assert_near(report_total(report, "first_work"), work_seconds("first_work"), SLACK);
    assert_near(report_total(report, "second_work"), work_seconds("second_work"), SLACK);
    assert_near(report_total(report, "third_work"), work_seconds("third_work"), SLACK);
    report_assert_no_warnings(report);

    g_autoptr(Report) parent = report_of("run/vmon.out");
    g_assert_cmpuint(report_count(parent, "processes"), ==, 1);
    g_assert_cmpfloat(report_total(parent, "second_work"), ==, 0);
}

static void test_exec_goes_on_in_the_same_file(void)
{
    g_autoptr(Outcome) outcome = shell_logging_work("vmon -o run shapes execs");
    g_assert_cmpint(outcome->status, ==, 0);
    g_autoptr(Report) report = report_of("run/vmon.out");

    g_assert_cmpstr(row_text(report_row(report, "processes", 0), "command"), ==, "shares 0.4");
    assert_near(report_total(report, "first_work"), work_seconds("first_work"), SLACK);
    assert_near(report_total(report, "third_work"), work_seconds("third_work"), SLACK);
    assert_near(report_total(report, "heavy"), work_seconds("heavy"), SLACK);
    report_assert_no_warnings(report);
}

static void test_children_without_the_collector_are_named(void)
{
    g_autoptr(Report) spawned = report_of_recording("shapes spawns");
    assert_near(report_total(spawned, "heavy"), work_seconds("heavy"), SLACK);
    assert_contains(row_text(report_find(spawned, "warnings", "kind", "unprofiled"), "text"),
                    "shares");

    g_autoptr(Report) replaced = report_of_recording("env -i /bin/true");
    assert_contains(row_text(report_find(replaced, "warnings", "kind", "unprofiled"), "text"),
                    "/bin/true");
}

static void test_plugins_that_share_an_address(void)
{
    g_autoptr(Report) report = report_of_recording("shapes plugins");
    assert_near(report_total(report, "plugin_one"), work_seconds("plugin_one"), 2 * SLACK);
    assert_near(report_total(report, "plugin_two"), work_seconds("plugin_two"), 2 * SLACK);
    g_assert_cmpfloat(report_total(report, "main") / report_sampled_seconds(report), >=, 0.98);
}

static void test_system_time_goes_to_the_call(void)
{
    g_autoptr(Report) report = report_of_recording("shapes system-calls");

    /* On a crowded machine the ticks miss some of it. That must not go to the code that follows. */
    double missed = report_total(report, "[not seen]");
    g_assert_cmpfloat(report_total(report, "read"), >, missed);
    assert_near(report_total(report, "read") + missed, work_seconds("system_calls"), SLACK);
    assert_near(report_self(report, "first_work"), work_seconds("first_work"), SLACK);
    assert_contains(row_text(report_find(report, "findings", "kind", "hotspot"), "text"),
                    "on behalf of system_calls, at shapes.c:");
    assert_near(report_sampled_seconds(report) / report_program_seconds(report), 1, 0.1);
}

static void test_loop_of_writes(void)
{
    static const char *const commands[] = {"shapes writes", "--rate 1000 shapes writes"};

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Report) report = report_of_recording(commands[i]);
        g_assert_cmpstr(row_text(report_row(report, "functions", 0), "name"), ==, "write");
        assert_near(report_sampled_seconds(report) / report_program_seconds(report), 1, 0.1);
    }
}

static void test_deep_recursion(void)
{
    g_autoptr(Report) report = report_of_recording("shapes recursion");
    assert_worked(report_total(report, "descend"), 0.3, SLACK);
    assert_near(report_total(report, "main"), work_seconds_in_all(), SLACK);
}

static void test_too_deep_is_marked(void)
{
    g_autoptr(Report) report = report_of_recording("shapes bottomless");
    assert_near(report_total(report, "[truncated]"), work_seconds_in_all(), SLACK);
    assert_near(report_total(report, "first_work"), work_seconds("first_work"), SLACK);
    g_assert_nonnull(report_find(report, "warnings", "kind", "truncated-stacks"));
}

static void test_through_a_signal_handler(void)
{
    g_autoptr(Report) report = report_of_recording("shapes in-handler");
    assert_near(report_total(report, "large_frame"), work_seconds_in_all(), SLACK);
    assert_near(report_total(report, "main"), work_seconds_in_all(), SLACK);
}

static void test_coroutine_with_a_tiny_stack(void)
{
    g_autoptr(Report) report = report_of_recording("shapes coroutine");
    assert_near(report_total(report, "first_work"), work_seconds("first_work"), SLACK);
}

static void test_stripped_xz(void)
{
    shell_ok("seq 1500000 > input && xz -T2 -2 --block-size=2MiB -c input > plain.xz");
    g_autoptr(Report) report =
        report_of_recording("xz -T2 -2 --block-size=2MiB -c input > recorded.xz");

    shell_ok("cmp plain.xz recorded.xz");
    g_assert_cmpfloat(report_module_self(report, "liblzma") / report_sampled_seconds(report), >,
                      0.8);
    g_assert_cmpfloat(report_total(report, "[truncated]") / report_sampled_seconds(report), <,
                      0.03);
    assert_near(report_sampled_seconds(report), report_program_seconds(report), 2 * SLACK);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/sampling/three-to-one", test_three_to_one);
    test_add("/sampling/any-rate", test_totals_hold_at_any_rate);
    test_add("/sampling/threads", test_every_thread);
    test_add("/sampling/short-threads", test_threads_shorter_than_a_period);
    test_add("/sampling/fork", test_forked_children);
    test_add("/sampling/exec", test_exec_goes_on_in_the_same_file);
    test_add("/sampling/unprofiled-children", test_children_without_the_collector_are_named);
    test_add("/sampling/plugins", test_plugins_that_share_an_address);
    test_add("/sampling/system-time", test_system_time_goes_to_the_call);
    test_add("/sampling/recursion", test_deep_recursion);
    test_add("/sampling/too-deep", test_too_deep_is_marked);
    test_add("/sampling/signal-handler", test_through_a_signal_handler);
    test_add("/sampling/coroutine", test_coroutine_with_a_tiny_stack);
    test_add("/sampling/stripped-xz", test_stripped_xz);
    test_add("/sampling/writes", test_loop_of_writes);
    test_add("/sampling/unseen-end", test_time_after_a_threads_last_sample);
    return g_test_run();
}
