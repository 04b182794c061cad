/* The collector neither changes a program's behaviour nor loses its data. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/machine.h"

#define WORK_SECONDS 0.4
#define SLACK 0.06
#define PRELOAD " LD_PRELOAD=\"$VPROF_BUILD\"/src/collect/libvmon.so "

static void check_recording(const char *options, const char *program, const char *scenario)
{
    g_autofree char *command = g_strjoin(" ", options, program, scenario, NULL);
    g_autoptr(Report) report = report_of_recording(command);

    assert_near(report_total(report, "work"), work_seconds("work"), SLACK);
    g_assert_true(json_object_get_boolean_member(report_row(report, "processes", 0), "complete"));
}

static void assert_unharmed_and_sampled(const char *scenario)
{
    check_recording("", "awkward", scenario);
    check_recording(machine_all_collectors(), "awkward-traced", scenario);
}

static void test_sleeps_are_not_interrupted(void)
{
    assert_unharmed_and_sampled("sleeps");
}

static void test_errno_descriptors_and_thread_count_are_untouched(void)
{
    assert_unharmed_and_sampled("looks-around");
}

static void test_closing_every_descriptor(void)
{
    assert_unharmed_and_sampled("closes-descriptors");
    g_autofree char *own = read_file("own.txt");
    g_assert_cmpstr(own, ==, "own");
}

static void test_program_uses_the_same_signal(void)
{
    assert_unharmed_and_sampled("uses-our-signal");
    assert_unharmed_and_sampled("waits-for-our-signal");
}

static void test_handler_with_a_small_stack_and_a_full_mask(void)
{
    assert_unharmed_and_sampled("has-a-small-signal-stack");
}

static void test_program_resets_all_handlers(void)
{
    assert_unharmed_and_sampled("resets-signals");
}

static void test_main_thread_ends_first(void)
{
    assert_unharmed_and_sampled("main-exits-first");
}

static void test_exit_behind_libcs_back(void)
{
    g_autoptr(Outcome) outcome =
        shell("vmon -o run %s awkward-traced exits-bare", machine_all_collectors());
    g_assert_cmpint(outcome->status, ==, 3);
}

static void test_loader_under_stress(void)
{
    g_autoptr(Report) report = report_of_recording("awkward churns-the-loader");
    g_assert_cmpfloat(report_total(report, "churn") + report_total(report, "[truncated]"), >, 0.8);
    shell_ok("vmon -o all %s awkward-traced churns-the-loader", machine_all_collectors());
}

static void test_user_namespace(void)
{
    g_autofree char *without = shell_output("awkward enters-namespace");
    g_autofree char *with =
        shell_output("vmon -o run %s awkward-traced enters-namespace", machine_all_collectors());
    g_assert_cmpstr(with, ==, without);

    g_autoptr(Report) report = report_of("run");
    assert_near(report_total(report, "work"), WORK_SECONDS, SLACK);
}

static Report *record_killed(const char *scenario)
{
    g_autoptr(Outcome) outcome = shell("vmon -o run awkward %s", scenario);
    g_assert_cmpint(outcome->status, ==, 128 + SIGKILL);

    Report *report = report_of("run");
    g_assert_false(json_object_get_boolean_member(report_row(report, "processes", 0), "complete"));
    g_assert_nonnull(report_find(report, "warnings", "kind", "incomplete"));
    return report;
}

static void test_kill_loses_at_most_a_second(void)
{
    g_autoptr(Report) busy = record_killed("is-killed");
    g_assert_cmpfloat(report_total(busy, "work"), >=, 5 * WORK_SECONDS - 1);

    g_autoptr(Report) asleep = record_killed("is-killed-asleep");
    assert_near(report_total(asleep, "work"), WORK_SECONDS, SLACK);
}

static void test_full_disk_gets_one_warning(void)
{
    g_autoptr(Outcome) outcome = shell("ulimit -f 2; vmon --no-names -o run shares 0.5");
    g_assert_cmpint(outcome->status, ==, 0);
    g_assert_cmpstr(outcome->output, ==, "done\n");
    assert_contains(outcome->errors, "cannot write");
    g_assert_cmpuint(count_lines(outcome->errors), ==, 2);

    g_autofree char *errors = shell_output("ulimit -f 1; vmon -o all %s awkward-traced sleeps 2>&1",
                                           machine_all_collectors());
    assert_contains(errors, "cannot write");
}

static void test_planted_link_is_not_followed(void)
{
    static const char *const planters[] = {"ln -s ../victim", "ln victim", "mkfifo"};
    write_file("victim", "intact");

    for (gsize i = 0; i < G_N_ELEMENTS(planters); i++) {
        shell_ok("rm -rf run; timeout 100 vmon -o run %s sh -c 'rm run/*; for name in vmon.out"
                 " flow.data procmon_$(uname -n)_$$.txt; do %s run/$name; done;"
                 " exec lives-traced works'",
                 machine_all_collectors(), planters[i]);
        g_autofree char *victim = read_file("victim");
        g_assert_cmpstr(victim, ==, "intact");
    }
}

static void test_warning_stays_out_of_the_programs_file(void)
{
    shell_ok("vmon -o run %s awkward-traced reuses-standard-error", machine_all_collectors());
    g_autofree char *own = read_file("own.txt");
    g_assert_cmpstr(own, ==, "own");
}

static void test_warning_that_cannot_be_written(void)
{
    shell_ok("exec 3> >(:); wait $!; VMON_DIR=/proc/no-such" PRELOAD "lives works 2>&3");
    shell_ok("seq 1000 > log; ulimit -f 1; VMON_DIR=/proc/no-such" PRELOAD "lives works 2>> log");
}

static void test_tight_limits(void)
{
    static const char *const limits[] = {"-i 0", "-l 0", "-n 8", "-s 256", "-v 200000"};

    for (gsize i = 0; i < G_N_ELEMENTS(limits); i++)
        shell_ok("vmon -o run %s bash -c 'ulimit %s; exec lives-traced works-alone-and-together'",
                 machine_all_collectors(), limits[i]);
}

static void test_unruly_programs(void)
{
    g_autofree char *listed = shell_output("unruly-traced");
    g_auto(GStrv) scenarios = g_strsplit(g_strchomp(listed), "\n", -1);
    g_assert_cmpuint(g_strv_length(scenarios), >, 1);

    for (char **scenario = scenarios; *scenario != NULL; scenario++)
        shell_ok(
            "unruly-traced %s && timeout -s KILL 100 vmon --no-names -o run %s unruly-traced %s",
            *scenario, machine_all_collectors(), *scenario);
}

/* Each brings handlers, threads or wrappers of its own. */
static void test_programs_with_other_tools_in_them(void)
{
    static const char *const options[] = {"-fsanitize=address", "-fsanitize=undefined", "-pg",
                                          "--coverage"};

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        shell_ok("gcc -O2 -g -D_GNU_SOURCE -pthread %s " PROGRAMS "lives.c", options[i]);
        g_autofree char *command =
            g_strconcat(machine_all_collectors(), " ./a.out works-alone-and-together", NULL);
        g_autoptr(Report) report = report_of_recording(command);
        assert_near(report_total(report, "work_in_parallel"), work_seconds("work_in_parallel"),
                    SLACK);
    }
}

static void test_program_under_valgrind(void)
{
    shell_ok("gcc -O2 -g -finstrument-functions -DBY_HAND -I" COLLECTOR_HEADERS " " PROGRAMS
             "linked.c" LINK_COLLECTOR " && valgrind -q --tool=none ./a.out");

    g_autofree char *errors = shell_output(
        "vmon -o run %s valgrind -q --tool=none lives-traced works-alone-and-together 2>&1",
        machine_all_collectors());
    assert_contains(errors, "a process under valgrind is not recorded");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/harmless/sleeps", test_sleeps_are_not_interrupted);
    test_add("/harmless/state", test_errno_descriptors_and_thread_count_are_untouched);
    test_add("/harmless/closed-descriptors", test_closing_every_descriptor);
    test_add("/harmless/same-signal", test_program_uses_the_same_signal);
    test_add("/harmless/small-signal-stack", test_handler_with_a_small_stack_and_a_full_mask);
    test_add("/harmless/reset-handlers", test_program_resets_all_handlers);
    test_add("/harmless/main-ends-first", test_main_thread_ends_first);
    test_add("/harmless/bare-exit", test_exit_behind_libcs_back);
    test_add("/harmless/loader-stress", test_loader_under_stress);
    test_add("/harmless/user-namespace", test_user_namespace);
    test_add("/harmless/killed", test_kill_loses_at_most_a_second);
    test_add("/harmless/full-disk", test_full_disk_gets_one_warning);
    test_add("/harmless/planted-link", test_planted_link_is_not_followed);
    test_add("/harmless/reused-standard-error", test_warning_stays_out_of_the_programs_file);
    test_add("/harmless/unwritable-warning", test_warning_that_cannot_be_written);
    test_add("/harmless/tight-limits", test_tight_limits);
    test_add("/harmless/unruly", test_unruly_programs);
    test_add("/harmless/other-tools", test_programs_with_other_tools_in_them);
    test_add("/harmless/valgrind", test_program_under_valgrind);
    return g_test_run();
}
