/* vmon --attach watches a running process tree from outside. */

#include "support/json_report.h"

static void test_finds_the_leak_among_later_children(void)
{
    g_autofree char *leaker = shell_output("bash -c 'until [ -e run/procmon_$(uname -n)_$$.txt ]; "
                                           "do :; done; growth; :' & vmon -o run --attach $!");
    g_autoptr(Report) report = report_of("run");
    JsonObject *leak = report_find(report, "findings", "kind", "leak");

    g_assert_nonnull(leak);
    g_assert_cmpfloat(row_number(leak, "pid"), ==, g_ascii_strtod(leaker, NULL));
    assert_near(row_number(leak, "bytes_per_second") / (1 << 20), 40, 4);
    report_assert_no_warnings(report);
}

static void test_stopping_leaves_the_process_alone(void)
{
    shell_ok("sleep 60 & target=$!; vmon -o run --attach $target & watcher=$!;"
             " until [ -e run/procmon_*_$target.txt ]; do sleep 0.05; done;"
             " kill -TERM $watcher && wait $watcher && kill $target");
    g_autoptr(Report) report = report_of("run");
    g_assert_false(json_object_get_boolean_member(report_row(report, "processes", 0), "complete"));
}

static void test_wrong_calls(void)
{
    g_autoptr(Outcome) absent = shell("vmon --attach 2000000000");
    g_assert_cmpint(absent->status, ==, 1);
    assert_contains(absent->errors, "no process 2000000000");

    g_autoptr(Outcome) both = shell("vmon --attach $$ true");
    g_assert_cmpint(both->status, ==, 2);
}

static void test_planted_link_or_pipe(void)
{
    static const char *const planters[] = {"ln -s ../victim", "ln victim", "mkfifo"};
    write_file("victim", "intact");

    for (gsize i = 0; i < G_N_ELEMENTS(planters); i++) {
        g_autoptr(Outcome) outcome = shell(
            "rm -rf run; (name=run/procmon_$(uname -n)_$BASHPID.txt;"
            " until [ -s $name ]; do sleep 0.05; done; %s run/planted; mv run/planted $name) &"
            " timeout 100 vmon -o run --attach $!",
            planters[i]);
        assert_contains(outcome->errors, "run/procmon_");
        g_autofree char *victim = read_file("victim");
        g_assert_cmpstr(victim, ==, "intact");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/attach/leak", test_finds_the_leak_among_later_children);
    test_add("/attach/stop", test_stopping_leaves_the_process_alone);
    test_add("/attach/wrong-calls", test_wrong_calls);
    test_add("/attach/planted-link", test_planted_link_or_pipe);
    return g_test_run();
}
