/* What must hold on every version of Python. */

#include "collect/python/pythons.h"

static const char *hottest_line_of(Report *report, const char *function, char **storage)
{
    for (guint i = 0; i < report_count(report, "lines"); i++) {
        JsonObject *row = report_row(report, "lines", i);
        if (strcmp(row_text(row, "function"), function) == 0) {
            *storage = shell_output("sed -n %dp '%s'", (int)row_number(row, "line"),
                                    row_text(row, "file"));
            return *storage;
        }
    }
    g_error("%s has no line", function);
}

static void test_shares_and_lines(const char *python)
{
    static const char *const functions[] = {"plain", "Model.fit.<locals>.inner", "numbers", "größe",
                                            "线程"};
    g_autoptr(Report) report = record_python("", python, SCRIPTS "shares.py");
    double sampled = 0;
    double clocked = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
        sampled += report_total(report, functions[i]);
        clocked += script_seconds(functions[i]);
    }

    assert_near(sampled, clocked, 0.1 * clocked);
    for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
        g_autofree char *line = NULL;
        assert_near(report_total(report, functions[i]) / sampled,
                    script_seconds(functions[i]) / clocked, 0.03);
        assert_contains(hottest_line_of(report, functions[i], &line), "# hot");
    }

    g_assert_true(g_str_has_suffix(
        row_text(report_find(report, "functions", "name", "plain"), "file"), "/python/shares.py"));
    g_assert_cmpfloat(stacks_matching("", "^<module>;main;.*;awaiter;größe$"), >, 0);
    g_assert_cmpfloat(stacks_matching("", "^Thread._bootstrap;.*;Thread.run;线程$"), >, 0);
    g_assert_cmpfloat(stacks_matching("", "_PyEval"), ==, 0);
    g_assert_cmpfloat(stacks_matching("--show-runtime", "_PyEval_EvalFrameDefault.*;plain"), >, 0);
    report_assert_no_warnings(report);
}

static void test_callbacks_are_in_order(const char *python)
{
    build_kernels();
    json_object_unref(record_python("", python, SCENARIO "callbacks"));

    /* libffi's frames lie between the two languages. */
    double in_order = stacks_matching(
        "", "^<module>;callbacks;Matrix.__matmul__;([^;]*ffi[^;]*;)+native_apply;([^;]*ffi[^;]*;)+"
            "called_back;key;leaf;([^;]*ffi[^;]*;)+native_work");
    g_assert_cmpfloat(in_order, >, 0);
    g_assert_cmpfloat(in_order, ==, stacks_matching("", "native_work"));
}

static void test_reused_addresses_get_new_names(const char *python)
{
    g_autoptr(Report) report = record_python("", python, SCENARIO "reuse");

    for (int i = 0; i < 6; i++) {
        g_autofree char *name = g_strdup_printf("made_%d", i);
        g_autofree char *file = g_strdup_printf("/file_%d", i);
        assert_near(report_total(report, name), script_seconds(name), 0.025);
        g_assert_cmpstr(row_text(report_find(report, "functions", "name", name), "file"), ==, file);
    }
}

static void test_changing_frames_do_no_harm(const char *python)
{
    json_object_unref(record_python("--rate 10000", python, SCENARIO "churn"));
    double in_change = stacks_matching("", "change");

    /* Nearly all that runs outside the imports and the interpreter's start is that function. */
    g_assert_cmpfloat(in_change, >, 0);
    g_assert_cmpfloat(stacks_matching("", "^[^;]*(throw|count)"), <, 0.02 * in_change);
}

static void test_deep_recursion(const char *python)
{
    json_object_unref(record_python("", python, SCENARIO "deep 500"));
    g_assert_cmpfloat(stacks_matching("", "^<module>;deep;(descend;){501}spin"), >, 0);

    g_autoptr(Report) cut = record_python("", python, SCENARIO "deep 3000");
    g_assert_cmpfloat(stacks_matching("", "^\\[truncated\\];(descend;)+spin"), >, 0);
    assert_near(report_total(cut, "spin"), script_seconds("spin"), 0.05);
}

static void test_waits(const char *python)
{
    g_autoptr(Report) report = record_python("", python, SCENARIO "waits");
    g_autoptr(Report) blocked = report_of("--event blocked run");
    assert_near(report_total(blocked, "nap"), script_seconds("nap"), 0.1);

    JsonObject *gil = report_find(report, "locks", "name", "Python's GIL");
    if (g_str_has_suffix(python, "t")) {
        g_assert_null(gil);
        return;
    }
    g_assert_cmpfloat(row_number(gil, "seconds"), >, 0.5 * script_seconds("holder"));
    g_assert_cmpstr(row_text(gil, "waiter"), ==, "waiter");
    g_assert_cmpstr(row_text(gil, "holder"), ==, "spin");
}

static void test_fork_warns_as_without_us(const char *python)
{
    static const char *const starts[] = {
        "",
        "threading.Thread(target=time.sleep, args=(60,), daemon=True).start(); ",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autofree char *command =
            g_strdup_printf("%s -c 'import os, threading, time; %sos.fork() or os._exit(0)' 2>&1 |"
                            " sed -n '/multi-threaded/s/.*/warned/p'",
                            python, starts[i]);
        g_autofree char *plain = shell_output("%s", command);
        g_autofree char *recorded = shell_output("rm -rf run; vmon --no-names -o run %s", command);
        g_assert_cmpstr(recorded, ==, plain);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add_for_each_python("/python/shares", test_shares_and_lines);
    test_add_for_each_python("/python/callbacks", test_callbacks_are_in_order);
    test_add_for_each_python("/python/reused-addresses", test_reused_addresses_get_new_names);
    test_add_for_each_python("/python/changing-frames", test_changing_frames_do_no_harm);
    test_add_for_each_python("/python/recursion", test_deep_recursion);
    test_add_for_each_python("/python/waits", test_waits);
    test_add_for_each_python("/python/fork", test_fork_warns_as_without_us);
    return g_test_run();
}
