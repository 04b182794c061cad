/* Traces programs whose calls are known. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/machine.h"

#include <glib/gstdio.h>
#include <stdio.h>

#define TRACED " -g -O2 -finstrument-functions "
#define HELPERS_LEFT_OUT " -finstrument-functions-exclude-file-list=work.h "

static char *built_calls;

/* Built once, for all the tests that need no other compiler. */
static Report *trace(const char *scenario)
{
    g_autofree char *command = g_strdup_printf("%s %s", built_calls, scenario);
    return report_of_recording(command);
}

static double flow_value(Report *report, const char *function, const char *key)
{
    for (guint i = 0; i < report_count(report, "flow"); i++) {
        JsonObject *row = report_row(report, "flow", i);
        if (strcmp(row_text(row, "name"), function) == 0)
            return row_number(row, key);
    }
    return 0;
}

static double calls(Report *report, const char *function)
{
    return flow_value(report, function, "calls");
}

static guint deepest_stack(void)
{
    g_autofree char *text = shell_output("cprof --view flow run | sed -n 's/.*Deepest stack *//p'");
    return (guint)strtol(text, NULL, 10);
}

/* Lines of "name count", for the three routines that "counts" calls. */
static void assert_peer_agrees(const char *command)
{
    g_autofree char *counts =
        shell_output("%s | grep -E '^(counts|fibonacci|leaf) ' | sort", command);
    g_assert_cmpstr(counts, ==, "counts 1\nfibonacci 21891\nleaf 12345\n");
}

static void test_counts_equal_those_of_gprof_and_uftrace(void)
{
    shell_ok("vmon -o run %s counts", built_calls);
    assert_peer_agrees("cprof --view flow --format csv run/flow.data | awk -F, '{print $1, $3}'");

    shell_ok("uftrace record --no-libcall --no-event %s counts", built_calls);
    assert_peer_agrees("uftrace report -f call | awk '{print $2, $1}'");

    /* gprof shows recursive calls apart, as in "1+21890". */
    shell_ok("gcc -pg -O0 " PROGRAMS "calls.c -o profiled && ./profiled counts");
    assert_peer_agrees("gprof -b -q profiled | awk '/^\\[/ && NF == 7 "
                       "{split($5, parts, \"+\"); print $6, parts[1] + parts[2]}'");
}

/* On a busy machine each routine is held up in proportion to its work. */
static void test_agrees_with_samples(void)
{
    g_autoptr(Report) report = trace("shares");
    double traced = flow_value(report, "shares", "total");
    double sampled = report_total(report, "shares");

    assert_near(report_total(report, "heavy"), work_seconds("heavy"), 0.1 * sampled);
    assert_near(flow_value(report, "heavy", "self") / traced, 0.5, 0.1);
    assert_near(flow_value(report, "light", "self") / traced, 1.0 / 6, 0.1);
    assert_near(flow_value(report, "in_library", "self") / traced, 1.0 / 3, 0.1);
    g_assert_cmpfloat(flow_value(report, "shares", "self") / traced, <, 0.02);
    g_assert_cmpstr(row_text(report_row(report, "events", 0), "name"), ==, "PROF");

    g_autoptr(Report) alone = report_of("run/flow.data");
    g_assert_cmpstr(row_text(report_row(alone, "functions", 0), "name"), ==, "heavy");
    g_assert_cmpuint(report_count(alone, "lines"), ==, 0);
}

static void test_recursion_counts_once(void)
{
    g_autoptr(Report) report = trace("half-at-depth");
    g_assert_cmpfloat(calls(report, "descend"), ==, 20);
    assert_near(flow_value(report, "descend", "total") / flow_value(report, "main", "total"), 0.5,
                0.2);
    assert_worked(report_total(report, "descend"), 0.3, 0.03);
    assert_near(report_total(report, "main"), work_seconds_in_all(), 0.05);
}

static void test_calls_past_the_deepest_context_are_counted(void)
{
    g_autoptr(Report) report = trace("too-deep");
    g_assert_cmpfloat(calls(report, "descend"), ==, 10000);
    g_assert_cmpfloat(calls(report, "leaf"), ==, 1);
    g_assert_nonnull(report_find(report, "warnings", "kind", "too-many"));

    g_autoptr(Report) within = report_of("--within descend run");
    g_assert_cmpfloat(calls(within, "light"), ==, 0);
}

static void test_longjmp(void)
{
    shell_ok("vmon -o run %s %s jumps", machine_all_collectors(), built_calls);
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(calls(report, "descend"), ==, 4000);
    g_assert_cmpfloat(calls(report, "jump"), ==, 1000);
    g_assert_cmpfloat(calls(report, "leaf"), ==, 1500);
    g_assert_cmpuint(deepest_stack(), ==, 8);
    g_assert_cmpfloat(flow_value(report, "jumps", "self"), >, 0.19);

    g_autoptr(Report) within = report_of("--within descend run");
    g_assert_cmpfloat(calls(within, "after_landing"), ==, 0);
    g_assert_cmpfloat(calls(within, "leaf"), ==, 1000);
}

/* clang runs no exit hooks for the frames that an exception leaves. */
static void test_exceptions(void)
{
    static const char *const compilers[] = {"g++", "clang++"};

    for (gsize i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell_ok("%s" TRACED PROGRAMS "throws.cpp -o throws", compilers[i]);
        g_autofree char *output = shell_output("vmon -o run %s ./throws", machine_all_collectors());
        g_assert_cmpstr(output, ==, "1000\n");

        g_autoptr(Report) report = report_of("run");
        g_assert_cmpfloat(calls(report, "parser::third(int)"), ==, 1000);
        g_assert_cmpfloat(calls(report, "parser::recover()"), ==, 500);
        g_assert_cmpuint(deepest_stack(), ==, 5);

        g_autoptr(Report) within = report_of("--within parser::first run");
        g_assert_cmpfloat(calls(within, "parser::recover()"), ==, 0);
    }
}

static void test_cancelled_threads(void)
{
    static const char *const compilers[] = {"g++", "clang++"};

    for (gsize i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell_ok("%s -pthread" TRACED PROGRAMS "throws.cpp -o throws", compilers[i]);
        g_autofree char *output =
            shell_output("vmon -o run %s ./throws cancel", machine_all_collectors());
        g_assert_cmpstr(output, ==, "1000\n");

        g_autoptr(Report) report = report_of("run/flow.data");
        g_assert_cmpfloat(calls(report, "parser::third(int)"), ==, 1000);
        g_assert_cmpfloat(calls(report, "parser::Guard::~Guard()"), ==, 1000);
        g_assert_cmpuint(deepest_stack(), ==, 5);
    }
}

static void test_signal_handlers(void)
{
    g_autofree char *output = shell_output("vmon -o run %s signals", built_calls);
    char *rest = NULL;
    double handled = g_ascii_strtod(output, &rest);

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(calls(report, "on_alarm"), ==, handled);
    g_assert_cmpfloat(calls(report, "leaf"), ==, handled);
    g_assert_cmpfloat(calls(report, "tiny"), ==, g_ascii_strtod(rest, NULL));
    g_assert_cmpuint(deepest_stack(), <=, 5);
}

static void test_threads(void)
{
    g_autoptr(Report) report = trace("threads");
    g_assert_cmpfloat(calls(report, "run_thread"), ==, 200);
    g_assert_cmpfloat(calls(report, "leaf"), ==, 20000);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "peak_rss_bytes"), <, 32e6);
}

static void test_fork_and_exec(void)
{
    g_autoptr(Report) report = trace("forks");
    g_assert_cmpfloat(calls(report, "leaf"), ==, 11);
    g_assert_cmpfloat(calls(report, "main"), ==, 1);
    report_assert_no_warnings(report);

    g_autoptr(Report) child = report_of("run/flow.data.*");
    g_assert_cmpfloat(calls(child, "leaf"), ==, 1);
    g_assert_cmpfloat(flow_value(child, "main", "total"), >=, flow_value(child, "heavy", "self"));
}

static void test_exit_from_depth(void)
{
    g_autoptr(Report) report = trace("exits");
    g_assert_cmpfloat(flow_value(report, "work_and_exit", "self"), >, 0.09);
    g_assert_cmpfloat(flow_value(report, "main", "total"), >, 0.09);
}

static void test_killed_job_keeps_its_calls(void)
{
    g_autoptr(Outcome) outcome = shell("vmon -o run %s killed", built_calls);
    g_assert_cmpint(outcome->status, ==, 128 + SIGKILL);

    g_autoptr(Report) report = report_of("run/flow.data");
    g_assert_cmpfloat(calls(report, "heavy"), >, 100);
    g_assert_false(json_object_get_boolean_member(report_row(report, "processes", 0), "complete"));
}

static void test_plugins_at_one_address(void)
{
    shell_ok("for name in one two; do gcc -shared -fPIC -DROUTINE=plugin_$name" TRACED PROGRAMS
             "plugin.c -o $name.so; done");
    g_autoptr(Report) report = trace("plugins");
    g_assert_cmpfloat(calls(report, "plugin_one"), ==, 10);
    g_assert_cmpfloat(calls(report, "plugin_two"), ==, 20);
}

static void test_sleep_is_elapsed_time_only(void)
{
    g_autoptr(Report) report = trace("sleeps");
    g_assert_cmpfloat(flow_value(report, "sleep_long", "self"), >, 4.39);
    g_assert_cmpfloat(flow_value(report, "sleep_long", "self"), <=,
                      row_number(report_row(report, "processes", 0), "elapsed_seconds"));
    g_assert_cmpfloat(report_sampled_seconds(report), <, 0.05);
}

static void test_tiny_hot_routine(void)
{
    g_autoptr(Report) report = trace("hot");
    JsonObject *tiny = report_find(report, "flow", "name", "tiny");
    g_assert_cmpfloat(row_number(tiny, "calls"), ==, 20000000);
    g_assert_true(json_object_get_boolean_member(tiny, "estimated"));
    g_assert_cmpfloat(row_number(tiny, "inline_factor"), >, 1);
    g_assert_cmpstr(row_text(report_find(report, "findings", "kind", "inline"), "function"), ==,
                    "tiny");

    GStatBuf file;
    g_assert_no_errno(g_stat("run/flow.data", &file));
    g_assert_cmpint(file.st_size, <, 10000);

    g_autofree char *text = shell_output("cprof --view flow run");
    assert_contains(text, "per timed call");

    shell_ok("vmon -o exact --time-every-call %s counts", built_calls);
    g_autofree char *exact = shell_output("cprof --view flow exact");
    g_assert_null(strstr(exact, "estimated"));
}

static void test_tiny_routine_that_grows(void)
{
    g_autoptr(Report) report = trace("grows");
    g_assert_cmpfloat(flow_value(report, "growing", "self"), >, 0.3);
}

static void test_patterns(void)
{
    shell_ok("vmon -o run --exclude 'desc*, jum?' %s jumps", built_calls);
    g_autoptr(Report) recorded = report_of("run");
    g_assert_null(report_find(recorded, "flow", "name", "descend"));
    g_assert_cmpfloat(calls(recorded, "jumps"), ==, 1);
    g_assert_cmpfloat(calls(recorded, "leaf"), ==, 1500);

    g_autoptr(Report) overridden = report_of("--include main,descend run");
    g_assert_cmpuint(report_count(overridden, "flow"), ==, 2);
    g_assert_cmpfloat(calls(overridden, "descend"), ==, 4000);
    g_assert_cmpfloat(flow_value(overridden, "main", "total"), ==,
                      flow_value(recorded, "main", "total"));
}

static void test_linked_and_in_fortran(void)
{
    shell_ok("gfortran -static" TRACED PROGRAMS "linked.F90" LINK_COLLECTOR " && ./a.out");
    g_autoptr(Report) report = report_of("flow.data");
    g_assert_cmpfloat(calls(report, "work::spin"), ==, 2);
    g_assert_cmpfloat(flow_value(report, "work::heavy", "total"), >, 0.59);
}

static void test_program_without_hooks_is_told_the_flag(void)
{
    shell_ok("vmon -o run shares 0.05 && test ! -e run/flow.data");
    g_autofree char *text = shell_output("cprof --view flow run");
    assert_contains(text, "-finstrument-functions");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *folder = g_dir_make_tmp("vprof-test-XXXXXX", NULL);
    built_calls = g_build_filename(folder, "calls", NULL);
    shell_ok("gcc" TRACED HELPERS_LEFT_OUT PROGRAMS "calls.c -o %s", built_calls);

    test_add("/flow/peers", test_counts_equal_those_of_gprof_and_uftrace);
    test_add("/flow/samples", test_agrees_with_samples);
    test_add("/flow/recursion", test_recursion_counts_once);
    test_add("/flow/too-deep", test_calls_past_the_deepest_context_are_counted);
    test_add("/flow/longjmp", test_longjmp);
    test_add("/flow/exceptions", test_exceptions);
    test_add("/flow/signals", test_signal_handlers);
    test_add("/flow/threads", test_threads);
    test_add("/flow/fork", test_fork_and_exec);
    test_add("/flow/exit", test_exit_from_depth);
    test_add("/flow/killed", test_killed_job_keeps_its_calls);
    test_add("/flow/plugins", test_plugins_at_one_address);
    test_add("/flow/sleep", test_sleep_is_elapsed_time_only);
    test_add("/flow/tiny", test_tiny_hot_routine);
    test_add("/flow/grows", test_tiny_routine_that_grows);
    test_add("/flow/patterns", test_patterns);
    test_add("/flow/linked", test_linked_and_in_fortran);
    test_add("/flow/not-instrumented", test_program_without_hooks_is_told_the_flag);
    test_add("/flow/cancelled", test_cancelled_threads);
    int status = g_test_run();

    shell_ok("rm -r %s", folder);
    g_free(built_calls);
    return status;
}
