/* --own-code, on a C++ program that spends its time in other people's code. */

#include "support/json_report.h"

#define PROGRAMS "\"$VPROF_SOURCE\"/tests/programs/"

static void assert_hottest_line_of(Report *report, const char *function, const char *comment)
{
    JsonObject *line = report_find(report, "lines", "function", function);
    g_assert_nonnull(line);
    g_autofree char *source =
        shell_output("sed -n %.0fp '%s'", row_number(line, "line"), row_text(line, "file"));
    assert_contains(source, comment);
}

static void assert_only_own_routines_have_time(Report *report)
{
    for (guint i = 0; i < report_count(report, "functions"); i++) {
        JsonObject *row = report_row(report, "functions", i);
        if (row_number(row, "self") == 0 || *row_text(row, "file") == '\0')
            continue;
        assert_contains(row_text(row, "file"), "/tests/programs/");
    }
}

static void test_libraries_are_charged_to_the_line_that_called(void)
{
    shell_ok("gcc -g -O2 -D_GNU_SOURCE -shared -fPIC -DROUTINE=plugin_work " PROGRAMS "plugin.c"
             " -o libown.so && g++ -g -O2 " PROGRAMS "borrowed_work.cpp -o program $PWD/libown.so");
    g_autoptr(Report) all = report_of_recording("./program");
    g_autoptr(Report) own = report_of("--own-code run");
    const char *order = "order(std::vector<long, std::allocator<long> >)";

    g_assert_cmpfloat(report_self(all, "evaluate()"), <, 0.5 * report_total(all, "evaluate()"));
    g_assert_cmpfloat(report_total(all, "evaluate()"), >, 0.2);
    g_assert_cmpfloat(report_self(own, "evaluate()"), ==, report_total(all, "evaluate()"));
    assert_hottest_line_of(own, "evaluate()", "The maths line.");

    g_assert_cmpfloat(report_total(all, order), >, 0.2);
    g_assert_cmpfloat(report_self(own, order), ==, report_total(all, order));
    assert_hottest_line_of(own, order, "The sorting line.");

    g_assert_cmpfloat(report_total(own, "plugin_work"), >, 0);
    g_assert_cmpfloat(report_total(own, "plugin_work"), ==, report_total(all, "plugin_work"));
    g_assert_cmpfloat(report_sampled_seconds(own), ==, report_sampled_seconds(all));
    assert_only_own_routines_have_time(own);
}

static void test_folded_stacks_lose_only_what_is_known_to_be_foreign(void)
{
    write_file("stacks", "main;solve;std::sort<int*>;compare 3\nmain;solve;std::sort<int*> 2\n");
    g_autofree char *folded = shell_output("cprof --own-code --format folded stacks | sort");
    g_assert_cmpstr(folded, ==, "main;solve 2\nmain;solve;compare 3\n");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/own-code/libraries", test_libraries_are_charged_to_the_line_that_called);
    test_add("/own-code/folded", test_folded_stacks_lose_only_what_is_known_to_be_foreign);
    return g_test_run();
}
