/* Links the collector as VProf's users always have, and runs the programs without vmon. */

#include "support/compile.h"
#include "support/json_report.h"
#include "support/mpi.h"

#define SLACK 0.05
#define AUTOMATIC " " COLLECTOR_FOLDER "/vmonauto_gcc.o" LINK_COLLECTOR
#define AROUND_MPI " " COLLECTOR_FOLDER "/vmonauto_pmpi.o" LINK_COLLECTOR
#define BY_HAND " -DBY_HAND -I" COLLECTOR_HEADERS " "

static double total_of(Report *report, const char *ending)
{
    JsonObject *row = report_find(report, "functions", "name", ending);
    return row != NULL ? row_number(row, "total") : 0;
}

static void assert_three_to_one(Report *report, const char *heavy, const char *light)
{
    assert_near(total_of(report, heavy), 0.6, SLACK);
    assert_near(total_of(report, light), 0.2, SLACK);
    g_assert_cmpfloat(report_total(report, "main"), >=, total_of(report, heavy));
    g_assert_cmpfloat(total_of(report, "unwanted"), ==, 0);
    g_assert_cmpfloat(total_of(report, "[truncated]"), <, SLACK);
    report_assert_no_warnings(report);
}

static void check_link_line(const char *command, const char *heavy, const char *light)
{
    shell_ok("%s -o myprog", command);
    shell_ok("./myprog");
    g_autoptr(Report) report = report_of("myprog vmon.out");
    assert_three_to_one(report, heavy, light);
}

static void test_fortran(void)
{
    check_link_line("gfortran -g -static " PROGRAMS "linked.F90" AUTOMATIC " -lpapi", "heavy",
                    "light");
    check_link_line("gfortran -g " PROGRAMS "linked.F90" AUTOMATIC, "heavy", "light");
}

static void test_c(void)
{
    check_link_line("gcc -g -O2 -static " PROGRAMS "linked.c" AUTOMATIC, "heavy", "light");
    check_link_line("clang -g -O2 " PROGRAMS "linked.c" AUTOMATIC, "heavy", "light");
}

static void test_cplusplus(void)
{
    shell_ok("g++ -g -O2 -fpermissive -w -c -x c++ " PROGRAMS "linked.c");
    check_link_line("g++ -static linked.o " COLLECTOR_FOLDER "/vmonauto.o" LINK_COLLECTOR,
                    "heavy()", "light(void*)");
    check_link_line("g++ linked.o " COLLECTOR_FOLDER "/vmonauto.o" LINK_COLLECTOR, "heavy()",
                    "light(void*)");
}

static void test_next_run_keeps_the_one_before(void)
{
    shell_ok("gcc -g -O2 " PROGRAMS "shares.c" AUTOMATIC " && ./a.out 0.1 && ./a.out 0.4");
    g_autoptr(Report) latest = report_of(".");
    g_autoptr(Report) earlier = report_of("vmon-earlier");

    g_assert_cmpuint(report_count(latest, "processes"), ==, 1);
    assert_near(report_sampled_seconds(latest), 0.4, SLACK);
    assert_near(report_sampled_seconds(earlier), 0.1, SLACK);
}

static void test_linked_program_under_vmon(void)
{
    shell_ok("gcc -g -O2 -static " PROGRAMS "shares.c" AUTOMATIC " -o static");
    g_autoptr(Outcome) outcome = shell("vmon -o run ./static 0.2");
    g_assert_null(strstr(outcome->errors, "statically"));
    g_autoptr(Report) report = report_of("run");
    assert_near(report_sampled_seconds(report), 0.2, SLACK);

    shell_ok("gcc -g -O2 " PROGRAMS "shares.c" AUTOMATIC " -o dynamic");
    g_autoptr(Report) with_files = report_of_recording("--io ./dynamic 0.2");
    assert_near(report_sampled_seconds(with_files), work_seconds_in_all(), SLACK);
    report_assert_no_warnings(with_files);
}

static void test_control_from_c(void)
{
    shell_ok("gcc -g -O2 -finstrument-functions" BY_HAND PROGRAMS "linked.c" LINK_COLLECTOR
             " && ./a.out && test ! -e vmon.out");
    g_autoptr(Report) report = report_of("vmon.out.7 flow.data.7");
    assert_near(total_of(report, "heavy"), 0.6, SLACK);
    g_assert_cmpfloat(total_of(report, "unwanted"), ==, 0);
    g_assert_null(report_find(report, "flow", "name", "unwanted"));
    g_assert_cmpfloat(row_number(report_find(report, "flow", "name", "heavy"), "calls"), ==, 2);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "rank"), ==, 7);

    g_assert_null(report_find(report, "blocks", "name", "unwanted"));
    g_assert_nonnull(report_find(report, "warnings", "kind", "unmatched-block"));

    JsonObject *solve = report_find(report, "blocks", "name", "solve");
    g_assert_cmpfloat(row_number(solve, "count"), ==, 2);
    g_assert_cmpfloat(row_number(solve, "seconds"), >=, 0.6);
    assert_near(row_number(report_find(report, "blocks", "name", "leak"), "growth_bytes"),
                16 * 1024 * 1024, 2 * 1024 * 1024);
}

static void test_control_from_fortran(void)
{
    shell_ok("gfortran -g -static" BY_HAND COLLECTOR_HEADERS "/vmon.f90 " PROGRAMS
             "linked.F90" LINK_COLLECTOR "");
    shell_ok("./a.out");
    g_autoptr(Report) report = report_of("vmon.out.7");
    assert_three_to_one(report, "heavy", "light");

    JsonObject *solve = report_row(report, "blocks", 0);
    g_assert_cmpstr(row_text(solve, "name"), ==, "solve");
    assert_near(row_number(solve, "cpu_seconds"), 0.6, SLACK);
}

static void assert_two_ranks(double heavy_seconds)
{
    g_autoptr(Report) report = report_of("myprog vmon.out.0 vmon.out.1");
    g_assert_cmpfloat(row_number(report_row(report, "processes", 1), "rank"), ==, 1);
    assert_near(total_of(report, "heavy"), heavy_seconds, 2 * SLACK);
    g_assert_cmpfloat(total_of(report, "unwanted"), ==, 0);
}

static void test_mpi_from_c(void)
{
    shell_ok("mpicc.openmpi -g -O2 " PROGRAMS "ranks.c" AROUND_MPI " -o myprog");
    shell_ok(OPEN_MPI_RUN " -np 2 ./myprog");
    assert_two_ranks(1.2);

    shell_ok("mpicc.mpich -g -O2 " PROGRAMS "ranks.c" AROUND_MPI " -o myprog");
    shell_ok(MPICH_RUN " -np 2 ./myprog even");
    assert_two_ranks(0.6);
}

static void test_mpi_from_fortran(void)
{
    static const char *const bindings[] = {"mpi", "mpi_f08"};

    for (gsize i = 0; i < G_N_ELEMENTS(bindings); i++) {
        shell_ok("mpif90.openmpi -g -DMPI_BINDING=%s " PROGRAMS "linked.F90" AROUND_MPI
                 " -o myprog && " OPEN_MPI_RUN " -np 2 ./myprog",
                 bindings[i]);
        assert_two_ranks(1.2);
    }
}

static void test_archive_in_a_dynamic_program_under_vmon(void)
{
    static const char *const links[] = {"", "-no-pie", "-fuse-ld=gold -Wl,--gc-sections"};

    for (gsize i = 0; i < G_N_ELEMENTS(links); i++) {
        shell_ok("gcc -g -O2 %s " PROGRAMS "linked.c" BY_HAND COLLECTOR_FOLDER
                 "/libvmon.a -ldl -pthread",
                 links[i]);
        g_autoptr(Report) report = report_of_recording("./a.out");
        assert_worked(total_of(report, "heavy"), 0.6, SLACK);
        g_assert_cmpfloat(total_of(report, "unwanted"), ==, 0);
        g_assert_null(report_find(report, "warnings", "kind", "damaged"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/linking/fortran", test_fortran);
    test_add("/linking/c", test_c);
    test_add("/linking/c++", test_cplusplus);
    test_add("/linking/next-run", test_next_run_keeps_the_one_before);
    test_add("/linking/under-vmon", test_linked_program_under_vmon);
    test_add("/linking/control-from-c", test_control_from_c);
    test_add("/linking/control-from-fortran", test_control_from_fortran);
    test_add("/linking/mpi-from-c", test_mpi_from_c);
    test_add("/linking/mpi-from-fortran", test_mpi_from_fortran);
    test_add("/linking/archive-under-vmon", test_archive_in_a_dynamic_program_under_vmon);
    return g_test_run();
}
