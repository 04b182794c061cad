/* A program that runs within a seccomp filter or a limit on memory also does so while recorded. */

#include "support/json_report.h"
#include "support/machine.h"

#define SOME_WORK_SECONDS 0.03
#define LOCKED_KIB_SLACK 400

static gboolean has_warning(Report *report, const char *kind)
{
    return report_find(report, "warnings", "kind", kind) != NULL;
}

static void assert_recorded_until_filter(const char *scenario)
{
    shell_ok("confined %s && vmon -o all %s confined-traced %s", scenario, machine_all_collectors(),
             scenario);

    g_autofree char *command = g_strconcat("confined ", scenario, NULL);
    g_autoptr(Report) report = report_of_recording(command);
    g_assert_cmpfloat(report_total(report, "work_before"), >, SOME_WORK_SECONDS);
    g_assert_true(has_warning(report, "seccomp"));
}

static void test_filter_that_allows_next_to_nothing(void)
{
    assert_recorded_until_filter("allows-next-to-nothing");
}

static void test_filter_is_inherited_by_threads_and_children(void)
{
    assert_recorded_until_filter("forbids-timers");
}

static void test_childs_filter_leaves_the_parent_recorded(void)
{
    g_autoptr(Report) report = report_of_recording("confined forbids-timers-in-a-child");
    g_assert_cmpfloat(report_total(report, "work_after"), >, SOME_WORK_SECONDS);
    g_assert_true(has_warning(report, "seccomp"));
}

static void test_harmless_filter_costs_nothing(void)
{
    g_autoptr(Report) report = report_of_recording("confined forbids-what-nobody-needs");
    g_assert_cmpfloat(report_total(report, "work_after"), >, SOME_WORK_SECONDS);
    g_assert_false(has_warning(report, "seccomp"));
}

static void test_filter_around_vmon(void)
{
    g_autoptr(Outcome) outcome = shell("confined forbids-timers-to vmon -o run echo alive");
    g_assert_cmpint(outcome->status, ==, 0);
    g_assert_cmpstr(outcome->output, ==, "alive\n");
    assert_contains(outcome->errors, "seccomp");
}

/* The wrappers make the calls that they stand in for only when the program does, and
 * wait_cause.c only recognises them. */
static void test_every_system_call_is_listed(void)
{
    g_autofree char *unlisted = shell_output(
        "cd \"$VPROF_SOURCE\"/src; calls() { grep -rhoE 'SYS_[a-z0-9_]+' \"$@\" | sort -u; };"
        " comm -23 <(calls collect events --exclude-dir=wrappers --exclude='next_functions*'"
        " --exclude=wait_cause.c)"
        " <(calls format/system_calls.h)");
    g_assert_cmpstr(unlisted, ==, "");
}

static void test_threads_start_within_a_limit(void)
{
    static const char *const limits[] = {"-v 1000000", "-v 200000", "-d 200000"};

    for (gsize i = 0; i < G_N_ELEMENTS(limits); i++) {
        shell_ok("vmon -o run bash -c 'ulimit %s; exec confined starts-many-threads'", limits[i]);
        g_autoptr(Report) report = report_of("run");
        g_assert_cmpfloat(report_total(report, "work_after"), >, SOME_WORK_SECONDS);
        g_assert_true(has_warning(report, "unsampled-threads"));
    }
}

static void test_only_the_programs_memory_is_locked(void)
{
    static const char *const scenarios[] = {"locks-memory", "locks-memory-without-privilege"};

    for (gsize i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autoptr(Outcome) alone = shell("confined %s", scenarios[i]);
        if (alone->status != 0) {
            g_test_skip("ulimit -l is too low");
            return;
        }
        g_autofree char *locked = shell_output("vmon -o run --io confined %s", scenarios[i]);
        assert_near(g_ascii_strtod(locked, NULL), g_ascii_strtod(alone->output, NULL),
                    LOCKED_KIB_SLACK);

        g_autoptr(Report) report = report_of("run");
        g_assert_cmpfloat(report_total(report, "work_after"), >, SOME_WORK_SECONDS);
        g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "peak_rss_bytes"), <, 8e6);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/confinement/tight-filter", test_filter_that_allows_next_to_nothing);
    test_add("/confinement/inherited-filter", test_filter_is_inherited_by_threads_and_children);
    test_add("/confinement/childs-filter", test_childs_filter_leaves_the_parent_recorded);
    test_add("/confinement/harmless-filter", test_harmless_filter_costs_nothing);
    test_add("/confinement/filter-around-vmon", test_filter_around_vmon);
    test_add("/confinement/listed-calls", test_every_system_call_is_listed);
    test_add("/confinement/address-space", test_threads_start_within_a_limit);
    test_add("/confinement/locked-memory", test_only_the_programs_memory_is_locked);
    return g_test_run();
}
