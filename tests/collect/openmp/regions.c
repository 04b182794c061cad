/* Records OpenMP programs whose threads' work is known, from three compilers. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/machine.h"

#define SLACK 0.06

typedef enum {
    GCC,
    CLANG,
    GFORTRAN,
    COMPILER_COUNT,
} Compiler;

static char *folder;
static const char *const names[COMPILER_COUNT] = {"by-gcc", "by-clang", "by-gfortran"};

static Report *record(const char *options, Compiler compiler, const char *scenario)
{
    g_autofree char *command =
        g_strdup_printf("%s %s/%s %s", options, folder, names[compiler], scenario);
    return report_of_recording(command);
}

static JsonObject *finding(Report *report, const char *kind)
{
    return report_find(report, "findings", "kind", kind);
}

static void assert_reads_as_written(Report *report, Compiler compiler)
{
    g_autofree char *line =
        shell_output("grep -n 'The pragma' " PROGRAMS "producto.%s | cut -d: -f1",
                     compiler == GFORTRAN ? "f90" : "c");
    g_autofree char *body = g_strdup_printf("producto [OpenMP line %s]", g_strchomp(line));
    assert_worked(report_total(report, body), 0.8, SLACK);

    for (guint i = 0; i < report_count(report, "functions"); i++) {
        JsonObject *row = report_row(report, "functions", i);
        g_assert_null(strstr(row_text(row, "name"), "omp_"));
        g_assert_null(strstr(row_text(row, "module"), "omp.so"));
    }
}

static void test_function_covers_both_threads(void)
{
    static const char *const schedules[] = {"static", "dynamic"};

    for (int run = 0; run < 2 * COMPILER_COUNT; run++) {
        g_setenv("OMP_SCHEDULE", schedules[run % 2], TRUE);
        g_autoptr(Report) report = record("", run / 2, "triangle");
        assert_worked(report_total(report, "producto"), 0.8, SLACK);
        assert_worked(report_total(report, "main"), 1.0, 2 * SLACK);
        assert_reads_as_written(report, run / 2);

        g_autoptr(Report) within = report_of("--within producto run");
        assert_worked(report_sampled_seconds(within), 0.8, SLACK);
        if (run % 2 == 1)
            continue;

        g_autoptr(Report) short_name = report_of("--within PRODUCTO run");
        assert_worked(report_sampled_seconds(short_name), 0.8, SLACK);

        JsonObject *imbalance = finding(report, "imbalance");
        assert_near(row_number(imbalance, "seconds"), 0.2, 0.04 + work_overrun());
        g_assert_cmpstr(row_text(imbalance, "function"), ==, "producto");
        assert_contains(row_text(report_row(report, "regions", 0), "name"), "producto (producto.");
    }
    g_setenv("OMP_SCHEDULE", "static", TRUE);
}

static void test_balanced_loop_gives_no_finding(void)
{
    for (Compiler compiler = GCC; compiler <= CLANG; compiler++) {
        g_autoptr(Report) report = record("", compiler, "even");
        g_assert_null(finding(report, "imbalance"));
        g_assert_null(finding(report, "serial"));
        g_assert_cmpfloat(row_number(report_row(report, "regions", 0), "entries"), ==, 1);
    }
}

static void test_constructs(void)
{
    static const struct {
        const char *scenario;
        const char *function;
        double seconds;
    } cases[] = {
        {"combined", "combined_loop", 0.8},
        {"nested", "nested", 0.6},
        {"nested", "inner", 0.6},
        {"tasks", "tasks", 0.6},
    };

    for (gsize i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autoptr(Report) report = record("", i % 2, cases[i / 2].scenario);
        assert_worked(report_total(report, cases[i / 2].function), cases[i / 2].seconds, SLACK);
        g_assert_cmpfloat(report_total(report, "main"), >=,
                          report_total(report, cases[i / 2].function));
    }

    g_autofree char *sum = shell_output("vmon -o run %s/by-gcc others", folder);
    g_assert_cmpstr(sum, ==, "4953\n");
}

static void test_threads_that_take_turns(void)
{
    for (Compiler compiler = GCC; compiler <= CLANG; compiler++) {
        g_autoptr(Report) report = record("", compiler, "turns");
        assert_near(row_number(finding(report, "imbalance"), "seconds"), 0.2,
                    0.04 + work_overrun());
        assert_contains(row_text(finding(report, "imbalance"), "text"), "take turns");
    }
}

static double member_value(Report *report, guint row)
{
    JsonArray *counts = json_object_get_array_member(report_row(report, "regions", 0), "counts");
    return row_number(json_array_get_object_element(counts, row), "value");
}

static void test_waits_are_named(void)
{
    g_setenv("OMP_WAIT_POLICY", "active", TRUE);
    g_setenv("GOMP_SPINCOUNT", "infinite", TRUE);

    /* On a busy machine, a thread that yields as it spins gets next to no time. */
    g_setenv("KMP_USE_YIELD", "0", TRUE);

    for (Compiler compiler = GCC; compiler <= CLANG; compiler++) {
        g_autoptr(Report) report = record("", compiler, "triangle");
        assert_worked(report_total(report, "producto"), 0.8, SLACK);
        g_assert_cmpfloat(report_self(report, "[OpenMP barrier wait]"), >, 0);
        g_assert_cmpfloat(report_self(report, "[OpenMP idle]"), >, 0);
        g_assert_cmpstr(row_text(finding(report, "hotspot"), "function"), ==, "work_on_row");

        g_autoptr(Report) unfolded = report_of("--show-runtime run");
        g_assert_cmpfloat(report_sampled_seconds(unfolded), ==, report_sampled_seconds(report));
        g_assert_nonnull(report_find(unfolded, "functions", "name", "[OpenMP worker]"));
    }
    g_autoptr(Report) locks = record("", GCC, "locks");
    g_assert_cmpfloat(report_self(locks, "[OpenMP lock wait]"), >, 0);
    g_autoptr(Report) chain = record("", GCC, "chain");
    g_assert_cmpfloat(report_self(chain, "[OpenMP lock wait]"), >, 0);

    /* A thread that sleeps gives no samples. */
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);
    g_unsetenv("GOMP_SPINCOUNT");
    g_unsetenv("KMP_USE_YIELD");
    g_autoptr(Report) asleep = record("", GCC, "triangle");
    g_assert_cmpfloat(member_value(asleep, 1), >, 0.1);
    g_assert_cmpfloat(member_value(asleep, 2), >, 0.59);
}

static void test_serial_share(void)
{
    g_autoptr(Report) report = record("", GCC, "serial");
    g_assert_cmpfloat(row_number(finding(report, "serial"), "seconds"), >, 0.36);
}

static void test_many_regions_make_a_small_file(void)
{
    g_autoptr(Report) report = record("", GCC, "many");
    g_assert_cmpfloat(row_number(report_row(report, "regions", 0), "entries"), ==, 20000);
    shell_ok("test $(stat -c %%s run/vmon.out) -lt 100000");
}

static void test_traced_workers_hang_under_the_fork(void)
{
    static const char *const compilers[] = {"gcc", "clang"};

    for (gsize i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell_ok("%s -g -O2 -fopenmp -finstrument-functions " PROGRAMS "producto.c", compilers[i]);
        shell_ok("vmon -o run ./a.out triangle");
        g_autoptr(Report) report = report_of("--within producto run/flow.data");
        JsonObject *rows = report_find(report, "flow", "name", "work_on_row");
        g_assert_cmpfloat(row_number(rows, "calls"), ==, 100);
        g_assert_cmpfloat(row_number(report_find(report, "flow", "name", "producto"), "calls"), ==,
                          1);
        g_assert_cmpfloat(report_total(report, "main"), >, 0.75);
    }

    /* Only clang, the last, gives the body hooks. Each of two threads enters it once. */
    g_autofree char *entries = shell_output(
        "cprof --view flow --format csv run | awk -F, '/^producto .OpenMP/ {print $3}'");
    g_assert_cmpstr(entries, ==, "2\n");
}

/* As Python loads its extensions: the rest of the process cannot see the plugin's libgomp. */
static void test_runtime_of_a_plugin(void)
{
    shell_ok("gcc -g -O2 -fopenmp -shared -fPIC " PROGRAMS "producto.c -o plugin.so");
    g_autoptr(Report) report =
        report_of_recording("python3 -c 'import ctypes; ctypes.CDLL(\"./plugin.so\").producto()'");
    assert_worked(report_total(report, "producto"), 0.8, SLACK);
}

static void test_trigger_counts_every_thread(void)
{
    for (Compiler compiler = GCC; compiler < COMPILER_COUNT && machine_has_breakpoints();
         compiler++) {
        g_autoptr(Report) report =
            record("--trigger producto --count task-clock", compiler, "triangle");
        JsonObject *span = report_row(report, "regions", 0);
        g_assert_cmpstr(row_text(span, "name"), ==, "producto");
        g_assert_cmpfloat(row_number(span, "entries"), ==, 1);
        assert_worked(member_value(report, 0), 0.2, 0.02);
        assert_worked(member_value(report, 1), 0.6, 0.06);

        assert_worked(report_sampled_seconds(report), 0.8, SLACK);
        g_assert_cmpfloat(report_total(report, "serial_part"), ==, 0);
        report_assert_no_warnings(report);
    }
}

/* The second call is left by a longjmp, which is noticed at the next tick. */
static void test_trigger_through_recursion(void)
{
    if (!machine_has_breakpoints())
        return;

    /* The longjmp is noticed at the next sample. Only above the tick rate is that sure to be soon.
     */
    g_autoptr(Report) report =
        record("--rate 2000 --trigger recurse --count task-clock", GCC, "recursion");
    g_assert_cmpfloat(row_number(report_row(report, "regions", 0), "entries"), ==, 4);
    assert_worked(member_value(report, 0), 0.2, 0.03);
}

static void test_trigger_within_a_region(void)
{
    if (!machine_has_breakpoints())
        return;

    g_autoptr(Report) report = record("--trigger step", GCC, "steps");
    assert_near(row_number(finding(report, "imbalance"), "seconds"), 0.1, 0.02 + work_overrun());
}

static void test_start_and_stop(void)
{
    if (!machine_has_breakpoints())
        return;

    g_autoptr(Report) report = record("--start producto --stop serial_part", GCC, "triangle");
    assert_worked(report_total(report, "producto"), 0.8, SLACK);
    g_assert_cmpfloat(report_total(report, "serial_part"), ==, 0);
}

static void test_counts_of_the_whole_run(void)
{
    g_autoptr(Report) report = record("--count task-clock", GCC, "triangle");
    assert_worked(member_value(report, 0), 0.4, 0.04);
    assert_worked(member_value(report, 1), 0.6, 0.06);
}

static void test_trigger_that_cannot_work(void)
{
    static const struct {
        const char *command;
        int status;
        const char *message;
    } cases[] = {
        {"vmon --trigger prodcuto ./a.out even", 1, "did you mean: producto"},
        {"vmon --trigger always_inlined ./a.out even", 1, "inlined always_inlined everywhere"},
        {"deny_perf vmon --trigger producto ./a.out even", 1, "the kernel denies it"},
        {"vmon --trigger producto --count task-clock ./a.out others", 0, "never reached"},
        {"vmon --trigger prodcuto env ./a.out others", 0, "is in no program of this run"},
        {"vmon --trigger producto deny_perf ./a.out others", 1, "no function producto"},
        {"vmon --trigger producto env deny_perf ./a.out others", 0, "could not be watched"},
    };
    if (!machine_has_breakpoints())
        return;

    shell_ok("cp %s/by-gcc a.out", folder);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = shell("%s", cases[i].command);
        assert_contains(outcome->errors, cases[i].message);
        g_assert_cmpint(outcome->status, ==, cases[i].status);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("OMP_NUM_THREADS", "2", TRUE);
    g_setenv("OMP_SCHEDULE", "static", TRUE);
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);

    folder = g_dir_make_tmp("vprof-test-XXXXXX", NULL);
    shell_ok("cd %s && gcc -g -O2 -fopenmp " PROGRAMS "producto.c -o by-gcc &&"
             " clang -g -O2 -fopenmp " PROGRAMS "producto.c -o by-clang &&"
             " gfortran -g -O2 -fno-inline -fopenmp " PROGRAMS "producto.f90 -o by-gfortran",
             folder);

    test_add("/openmp/both-threads", test_function_covers_both_threads);
    test_add("/openmp/balanced", test_balanced_loop_gives_no_finding);
    test_add("/openmp/constructs", test_constructs);
    test_add("/openmp/turns", test_threads_that_take_turns);
    test_add("/openmp/waits", test_waits_are_named);
    test_add("/openmp/serial", test_serial_share);
    test_add("/openmp/many-regions", test_many_regions_make_a_small_file);
    test_add("/openmp/traced", test_traced_workers_hang_under_the_fork);
    test_add("/openmp/plugin", test_runtime_of_a_plugin);
    test_add("/trigger/every-thread", test_trigger_counts_every_thread);
    test_add("/trigger/recursion", test_trigger_through_recursion);
    test_add("/trigger/within-a-region", test_trigger_within_a_region);
    test_add("/trigger/start-and-stop", test_start_and_stop);
    test_add("/trigger/whole-run", test_counts_of_the_whole_run);
    test_add("/trigger/refusals", test_trigger_that_cannot_work);
    int status = g_test_run();

    shell_ok("rm -r %s", folder);
    g_free(folder);
    return status;
}
