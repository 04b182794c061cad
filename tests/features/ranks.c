/* Records MPI jobs whose ranks' work is known. */

#include "support/compile.h"
#include "support/features.h"
#include "support/json_report.h"
#include "support/mpi.h"

#include <math.h>

#define SLACK 0.06

static double csv_value(const char *view, const char *routine, const char *column)
{
    g_autofree char *value = shell_output(
        "cprof --view %s --format csv run | awk -F, 'NR == 1 {for (i = 1; i <= NF; i++) at[$i] = i}"
        " $1 ~ /%s$/ {print $at[\"%s\"]}'",
        view, routine, column);
    g_assert_cmpuint(count_lines(value), ==, 1);
    return g_ascii_strtod(value, NULL);
}

static void assert_last_rank_is_slow(void)
{
    static const char *const views[] = {"routines", "tree", "ranks"};

    g_autoptr(Report) report = report_of("run");
    JsonObject *finding = report_find(report, "findings", "text", "is in heavy.");
    g_assert_cmpstr(row_text(finding, "kind"), ==, "imbalance");
    g_assert_cmpfloat(row_number(finding, "rank"), ==, 3);
    assert_near(row_number(finding, "seconds"), 0.45, 0.09);

    for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
        assert_near(csv_value(views[i], "heavy", "rank_mean"), 0.45, SLACK);
        assert_near(csv_value(views[i], "heavy", "rank_min"), 0.3, 2 * SLACK);
        assert_near(csv_value(views[i], "heavy", "rank_max"), 0.9, 2 * SLACK);
    }
    g_assert_cmpfloat(csv_value("ranks", "MPI_Barrier", "sum"), >, 0);
}

static void test_open_mpi(void)
{
    if (!build_has("mpi"))
        return;

    shell_ok(MPIRUN " vmon -o run ranks-openmpi");
    assert_last_rank_is_slow();

    shell_ok("vmon -o run " MPIRUN " ranks-openmpi even");
    g_autoptr(Report) even = report_of("run");
    g_assert_null(report_find(even, "findings", "kind", "imbalance"));
}

static void test_mpich(void)
{
    if (!build_has("mpi"))
        return;

    shell_ok(MPICH_RUN " -np 4 vmon ranks-mpich && mv vmon-* run");
    assert_last_rank_is_slow();
}

/* srun's variables, without Slurm. */
static void test_slurm(void)
{
    shell_ok("for rank in 0 1; do SLURM_JOB_ID=71 SLURM_STEP_ID=0 SLURM_PROCID=$rank"
             " vmon shares 0.$((2 + 4 * rank)) & done; wait; mv vmon-* run");
    shell_ok("test -e run/vmon.out.0 -a -e run/vmon.out.1");
    assert_near(csv_value("routines", "heavy", "rank_max"), 0.45, SLACK);
}

/* Two ranks of a program that has a parallel region, and spends its time in `call`. */
static void record_hybrid(const char *call, const char *libraries)
{
    write_file("hybrid.c", "#include \"work.h\"\n"
                           "void plugin_run(double seconds);\n"
                           "NOINLINE void MPI_Wait(double seconds) { WORK_FOR(seconds); }\n"
                           "int main(void) {\n"
                           "#pragma omp parallel num_threads(2)\n"
                           "    WORK_FOR(0.01);\n"
                           "    CALL(0.8);\n"
                           "}\n");
    shell_ok("gcc -g -O2 -fopenmp -I" PROGRAMS " -DCALL=%s hybrid.c %s", call, libraries);
    shell_ok("for rank in 0 1; do SLURM_JOB_ID=71 SLURM_STEP_ID=0 SLURM_PROCID=$rank"
             " OMP_WAIT_POLICY=passive vmon -o run ./a.out & done; wait");
}

static void test_time_in_mpi_is_no_serial_part(void)
{
    record_hybrid("MPI_Wait", "");
    g_autoptr(Report) report = report_of("run");
    g_assert_null(report_find(report, "findings", "kind", "serial"));
}

static void assert_activity_of_library(const char *name, const char *activity)
{
    g_autofree char *link = g_strdup_printf("$PWD/%s", name);
    shell_ok("gcc -g -O2 -shared -fPIC -DROUTINE=in_plugin " PROGRAMS "plugin.c -o %s", name);
    record_hybrid("plugin_run", link);
    shell_ok("cprof --view ranks --format csv run | grep -E '^(in_plugin|.MPI library.),%s,' && rm "
             "-r run",
             activity);
}

static void test_code_of_mpi_outside_its_calls_is_not_computing(void)
{
    assert_activity_of_library("libpmix.so.2", "In MPI");
    assert_activity_of_library("libmpileup.so", "Computing");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/ranks/open-mpi", test_open_mpi);
    test_add("/ranks/mpich", test_mpich);
    test_add("/ranks/slurm", test_slurm);
    test_add("/ranks/serial-part", test_time_in_mpi_is_no_serial_part);
    test_add("/ranks/libraries-of-mpi", test_code_of_mpi_outside_its_calls_is_not_computing);
    return g_test_run();
}
