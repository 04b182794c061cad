/* Tasks, task loops and nested regions count once, under the function that holds their pragma,
 * whichever thread runs them and whatever frames the compiler has optimised away. */

#include "support/compile.h"
#include "support/json_report.h"

#define SLACK 0.06

static const char *const scenarios[] = {"tasks", "loop", "region", "tree", "twins"};

static void assert_no_outlined_names(Report *report)
{
    for (guint i = 0; i < report_count(report, "functions"); i++)
        g_assert_null(strstr(row_text(report_row(report, "functions", i), "name"), "omp_"));
}

/* A body that gcc has made a jump to its twin has no line. Before version 9, gcc gives a task loop
 * the last line of the code before it. */
static gboolean has_true_line(const char *scenario)
{
    g_autofree char *version = shell_output("gcc -dumpversion");
    gboolean is_old_gcc = g_ascii_strtoull(version, NULL, 10) < 9;
    return strcmp(scenario, "twins") != 0 && !(strcmp(scenario, "loop") == 0 && is_old_gcc);
}

static void assert_work(Report *report, const char *which, const char *scenario, double seconds)
{
    g_autofree char *function = g_strdup_printf("%s_%s", which, scenario);
    g_autofree char *line =
        shell_output("grep -n 'pragma.* %s ' " PROGRAMS "tasks.c | cut -d: -f1", function);
    g_autofree char *body = g_strdup_printf("%s [OpenMP line %s]", function, g_strchomp(line));

    assert_worked(report_total(report, function), seconds, SLACK);
    if (has_true_line(scenario))
        assert_worked(report_total(report, body), seconds, SLACK);
}

/* The work of first() has one stack, whoever ran it. */
static void assert_stacks_are_as_written(const char *scenario)
{
    g_autofree char *stacks = shell_output("cprof --format folded run | grep work_for |"
                                           " grep -o ';%s;.*first_.*]' | tr -d 0-9 | sort -u",
                                           scenario);
    g_autofree char *expected =
        g_strdup_printf(";%s;%s [OpenMP line ];first_%s;first_%s [OpenMP line ]\n", scenario,
                        scenario, scenario, scenario);
    g_assert_cmpstr(stacks, ==, expected);
}

static void check_scenarios(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autofree char *command = g_strconcat("./a.out ", scenarios[i], NULL);
        g_autoptr(Report) report = report_of_recording(command);

        assert_work(report, "first", scenarios[i], 0.4);
        assert_work(report, "second", scenarios[i], 0.2);
        assert_stacks_are_as_written(scenarios[i]);
        assert_no_outlined_names(report);
    }
}

static void test_gcc(void)
{
    shell_ok("gcc -g -O2 -fopenmp " PROGRAMS "tasks.c");
    check_scenarios();
}

static void test_clang(void)
{
    shell_ok("clang -g -O2 -fopenmp " PROGRAMS "tasks.c");
    check_scenarios();
}

/* As conda arranges it. */
static void test_gcc_on_llvm_runtime(void)
{
    shell_ok("gcc -c -g -O2 -fopenmp " PROGRAMS "tasks.c && clang -fopenmp tasks.o");
    check_scenarios();
}

static void test_regions_are_told_apart(void)
{
    static const char *const names[] = {"first_region (", "second_region ("};

    shell_ok("clang -g -O2 -fopenmp " PROGRAMS "tasks.c");
    g_autoptr(Report) report = report_of_recording("./a.out region");
    g_assert_cmpuint(report_count(report, "regions"), ==, 3);

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *rows =
            shell_output("cprof --view regions run | grep -c '^  %s'", names[i]);
        g_assert_cmpstr(rows, ==, "1\n");
    }
}

/* gcc's symbols still name the owner. clang's do not, before version 17. */
static void test_without_debug_information(void)
{
    shell_ok("gcc -O2 -fopenmp " PROGRAMS "tasks.c");
    g_autoptr(Report) by_gcc = report_of_recording("./a.out tasks");
    assert_worked(report_total(by_gcc, "first_tasks"), 0.4, SLACK);
    assert_worked(report_total(by_gcc, "second_tasks"), 0.2, SLACK);
    assert_no_outlined_names(by_gcc);

    shell_ok("clang -O2 -fopenmp " PROGRAMS "tasks.c");
    g_autoptr(Report) by_clang = report_of_recording("./a.out tasks");
    g_assert_cmpfloat(report_total(by_clang, "second_tasks"), <, 0.2 + SLACK + work_overrun());
    assert_no_outlined_names(by_clang);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("OMP_NUM_THREADS", "2", TRUE);
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);

    test_add("/tasks/gcc", test_gcc);
    test_add("/tasks/clang", test_clang);
    test_add("/tasks/gcc-on-llvm-runtime", test_gcc_on_llvm_runtime);
    test_add("/tasks/regions-told-apart", test_regions_are_told_apart);
    test_add("/tasks/without-debug-information", test_without_debug_information);
    return g_test_run();
}
