/* The time budget and its findings, against what programs read from their own clocks. */

#include "model/units.h"
#include "support/compile.h"
#include "support/features.h"
#include "support/json_report.h"
#include "support/mpi.h"

#define POINTS 0.05

#define ON_ONE_CPU "taskset -c $(awk '/^Cpus_allowed_list/ {print $2 + 0}' /proc/self/status) "

static double share_of(Report *report, const char *kind)
{
    return row_number(report_find(report, "budget", "kind", kind), "share");
}

static double seconds_of(Report *report, const char *kind)
{
    return row_number(report_find(report, "budget", "kind", kind), "seconds");
}

static JsonObject *finding_of(Report *report, const char *kind)
{
    JsonObject *finding = report_find(report, "findings", "kind", kind);
    if (finding == NULL)
        g_error("no finding of the kind %s", kind);
    return finding;
}

/* Of the lines that the program has printed, those that begin with the prefix. */
static double sum_lines(const char *output, const char *prefix)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    double sum = 0;
    for (char **line = lines; **line != '\0'; line++)
        sum += g_str_has_prefix(*line, prefix) ? g_ascii_strtod(strchr(*line, ' '), NULL) : 0;
    return sum;
}

static void assert_budget_agrees(const char *command)
{
    static const char *const kinds[] = {"sleep", "io", "lock", "ready"};
    g_autofree char *own = shell_output("%s", command);
    g_autoptr(Report) report = report_of("run");
    double whole = sum_lines(own, "");

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        assert_near(share_of(report, kinds[i]), sum_lines(own, kinds[i]) / whole, POINTS);
    assert_near(share_of(report, "compute") + share_of(report, "system"),
                sum_lines(own, "compute") / whole, POINTS);

    double sum = 0;
    for (guint i = 0; i < report_count(report, "budget"); i++)
        sum += row_number(report_row(report, "budget", i), "share");
    assert_near(sum, 1, 1e-9);
}

static void test_long_waits(void)
{
    assert_budget_agrees("vmon -o run waits mixed 50");
}

static void test_a_crowded_cpu(void)
{
    assert_budget_agrees(ON_ONE_CPU
                         "sh -c 'shares 1.2 > /dev/null & vmon -o run waits mixed 25; wait'");
}

static void test_a_contended_lock(void)
{
    assert_budget_agrees("vmon -o run waits contended");

    g_autoptr(Report) report = report_of("run");
    JsonObject *finding = finding_of(report, "lock");
    g_assert_cmpstr(row_text(finding, "function"), ==, "insert");
    assert_contains(row_text(finding, "text"), "table_lock");
    assert_contains(row_text(finding, "text"), "in update_table, at waits.c:");
}

static void test_bystanders_do_not_dilute_it(void)
{
    g_autoptr(Report) report = report_of_recording("waits bystanders");
    double on_cpu = seconds_of(report, "compute") + seconds_of(report, "system");

    assert_near(on_cpu, work_seconds("crunch"), 0.04);
    g_assert_cmpfloat(share_of(report, "compute") + share_of(report, "system") +
                          share_of(report, "ready"),
                      >, 1 - 2 * POINTS);
    g_assert_null(report_find(report, "findings", "kind", "blocked"));
}

static void test_a_thread_that_has_worked_counts_however_long_it_joins(void)
{
    g_autofree char *text = shell_output("vmon -o run waits works-and-joins 1.5 && cprof run");
    assert_contains(text, "2 working threads");
}

static void test_a_sleep_counts_once_when_nobody_works(void)
{
    static const char *const commands[] = {"waits one-sleeper 1", "sh -c 'sleep 1 | cat; true'",
                                           "bash -c 'x=$(sleep 1); true'"};

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Report) report = report_of_recording(commands[i]);
        assert_near(seconds_of(report, "sleep") + seconds_of(report, "io"), 1, 0.15);
        g_assert_cmpfloat(seconds_of(report, "unknown"), <, 0.15);
    }
}

static void test_filters(void)
{
    shell_ok("vmon -o run waits one-sleeper 1");
    g_autoptr(Report) whole = report_of("run");
    g_assert_cmpstr(row_text(finding_of(whole, "blocked"), "function"), ==, "nap");

    g_autoptr(Report) part = report_of("--time 0.5:0.8 run");
    assert_near(seconds_of(part, "sleep"), 0.3, 0.03);
    g_autoptr(Report) within = report_of("--within sleep_long --event wall run");
    assert_near(seconds_of(within, "sleep"), 1, 0.1);
    assert_near(report_total(within, "nap"),
                seconds_of(within, "sleep") + seconds_of(within, "ready"), 0.02);
}

static void test_starvation(void)
{
    shell_ok(ON_ONE_CPU "vmon -o run sh -c 'shares 0.3 & shares 0.3 & shares 0.3 & wait'");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(share_of(report, "ready"), >, 0.6);
    assert_contains(row_text(finding_of(report, "starved"), "text"), "for a free CPU");
    assert_contains(row_text(finding_of(report, "starved"), "advice"), "no more threads");

    g_autofree char *said = shell_output(
        "cprof --view job run | sed -n 's/.*starved of CPU[^0-9]*\\([0-9]*\\)%%.*/\\1/p'");
    assert_near(g_ascii_strtod(said, NULL) / 100, share_of(report, "ready"), 0.006);

    double whole = seconds_of(report, "ready") / share_of(report, "ready");
    double elapsed = row_number(report_row(report, "processes", 0), "elapsed_seconds");
    assert_near(row_number(finding_of(report, "hotspot"), "seconds") / elapsed,
                report_self(report, "heavy") / whole, 0.01);
}

static void test_one_thread_is_starved_by_others(void)
{
    shell_ok(ON_ONE_CPU "sh -c 'shares 0.8 & shares 0.8 & vmon -o run shares 0.4; wait'");
    g_autoptr(Report) report = report_of("run");
    const char *advice = row_text(finding_of(report, "starved"), "advice");
    assert_contains(advice, "other programs had the CPU");
    g_assert_null(strstr(advice, "ranks"));
}

static void test_an_idle_thread_is_no_hot_spot(void)
{
    shell_ok("vmon -o run waits bystanders");
    g_autoptr(Report) report = report_of("--event wall run");
    g_assert_cmpstr(row_text(finding_of(report, "hotspot"), "function"), ==, "crunch");
}

static void test_the_collectors_time_is_named(void)
{
    g_autofree char *text =
        shell_output("vmon -o run sleep 0.3 && cprof --view job run; cprof run");
    g_autoptr(Report) report = report_of("run");
    g_autofree char *seconds = unit_format(
        UNIT_SECONDS, row_number(report_row(report, "processes", 0), "collector_seconds"));
    g_autofree char *in_overview = g_strdup_printf("of which %s is VProf's", seconds);
    assert_contains(text, in_overview);
    assert_contains(text, "VProf's part of those");
}

static void test_the_serial_part_is_work(void)
{
    write_file("a.c", "#include \"work.h\"\n"
                      "NOINLINE void set_up(double seconds) { WORK_FOR(seconds); }\n"
                      "int main(int argc, char **argv) {\n"
                      "    set_up(atof(argv[1]));\n"
                      "    usleep(1e6 * atof(argv[2]));\n"
                      "#pragma omp parallel num_threads(2)\n"
                      "    WORK_FOR(0.05);\n"
                      "}\n");
    shell_ok("gcc -g -O2 -fopenmp -I" PROGRAMS " a.c");

    g_autoptr(Report) sleeping = report_of_recording("./a.out 0.02 1");
    g_assert_null(report_find(sleeping, "findings", "kind", "serial"));

    g_autoptr(Report) working = report_of_recording("./a.out 0.7 0.2");
    g_assert_cmpstr(row_text(finding_of(working, "serial"), "function"), ==, "set_up");
    assert_near(row_number(finding_of(working, "serial"), "seconds"), 0.7 / 2, 0.04);
}

static void test_the_thread_that_the_others_wait_for(void)
{
    g_autofree char *tid = shell_output("vmon -o run waits straggler");
    g_autofree char *named = g_strdup_printf("for thread %s:", g_strchomp(tid));
    g_autoptr(Report) report = report_of("run");

    assert_contains(row_text(finding_of(report, "imbalance"), "text"), named);
    g_assert_cmpstr(row_text(finding_of(report, "imbalance"), "function"), ==, "save_table");
}

static void test_an_openmp_thread_that_is_blocked(void)
{
    write_file("a.c",
               "#include \"work.h\"\n#include <omp.h>\n"
               "NOINLINE void write_output(void) { usleep(400000); KEEP_FRAME(); }\n"
               "int main(void) {\n"
               "    for (int step = 0; step < 3; step++)\n"
               "#pragma omp parallel num_threads(2)\n"
               "        if (omp_get_thread_num() == 1) write_output(); else WORK_FOR(0.02);\n"
               "}\n");
    shell_ok("gcc -g -O2 -fopenmp -I" PROGRAMS
             " a.c && OMP_WAIT_POLICY=passive vmon -o run ./a.out");
    shell_ok(
        "cprof --event blocked --format folded run | grep ';main;main .OpenMP.*;write_output;'");

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpstr(row_text(finding_of(report, "imbalance"), "function"), ==, "write_output");
    g_assert_null(report_find(report, "findings", "text", "and thread 1 takes 0 s."));
    g_assert_cmpfloat(seconds_of(report, "openmp"), >, 0.3);
}

/* The first rank computes less, and sleeps. Each prints its seconds in the barrier and in all. */
static const char uneven_ranks[] =
    "#include \"work.h\"\n#include <mpi.h>\n"
    "NOINLINE void write_output(void) { usleep(400000); KEEP_FRAME(); }\n"
    "NOINLINE void solve(int rank) {\n"
    "    double start = MPI_Wtime(), waited = 0;\n"
    "    for (int step = 0; step < 3; step++) {\n"
    "        WORK_FOR(rank == 0 ? 0.01 : 0.03);\n"
    "        if (rank == 0) write_output();\n"
    "        double before = MPI_Wtime();\n"
    "        MPI_Barrier(MPI_COMM_WORLD);\n"
    "        waited += MPI_Wtime() - before;\n"
    "    }\n"
    "    printf(\"mpi %f\\nall %f\\n\", waited, MPI_Wtime() - start);\n"
    "}\n"
    "int main(void) {\n"
    "    int rank;\n"
    "    MPI_Init(NULL, NULL);\n"
    "    MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
    "    solve(rank);\n"
    "    MPI_Finalize();\n"
    "}\n";

static void test_the_rank_that_the_others_wait_for(void)
{
    if (!build_has("mpi"))
        return;

    write_file("a.c", uneven_ranks);
    shell_ok("mpicc.openmpi -g -O2 -I" PROGRAMS " a.c");
    g_autofree char *own = shell_output(OPEN_MPI_RUN " -np 2 vmon -o run ./a.out");

    g_autoptr(Report) solving = report_of("--within solve run");
    assert_near(share_of(solving, "mpi"), sum_lines(own, "mpi") / sum_lines(own, "all"),
                2 * POINTS);

    g_autoptr(Report) report = report_of("run");
    assert_contains(row_text(finding_of(report, "mpi"), "text"),
                    "in MPI_Barrier, called from solve, at a.c:10");
    g_assert_cmpfloat(row_number(finding_of(report, "imbalance"), "rank"), ==, 0);
    g_assert_cmpstr(row_text(finding_of(report, "imbalance"), "function"), ==, "write_output");
}

static void test_ranks_that_share_a_cpu_are_starved(void)
{
    if (!build_has("mpi"))
        return;

    write_file("a.c", "#include \"work.h\"\n#include <mpi.h>\n"
                      "int main(void) {\n"
                      "    int rank;\n"
                      "    MPI_Init(NULL, NULL);\n"
                      "    MPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                      "    for (int step = 0; step < 12; step++) {\n"
                      "        WORK_FOR(rank == 0 ? 0.04 : 0.01);\n"
                      "        MPI_Barrier(MPI_COMM_WORLD);\n"
                      "    }\n"
                      "    MPI_Finalize();\n"
                      "}\n");
    shell_ok("mpicc.openmpi -g -O2 -I" PROGRAMS " a.c");
    shell_ok(ON_ONE_CPU MPIRUN " --mca mpi_yield_when_idle 0 vmon --messages -o run ./a.out");

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(share_of(report, "mpi"), >, share_of(report, "ready"));
    assert_contains(row_text(finding_of(report, "starved"), "text"), "inside MPI");
    g_assert_null(report_find(report, "findings", "kind", "wait-bound"));
    shell_ok("cprof --view job run | grep 'starved of CPU'");

    g_autofree char *computing =
        g_strdup_printf(" %.0f%% computing", 100 * share_of(report, "compute"));
    assert_contains(row_text(finding_of(report, "efficiency"), "text"), computing);
}

static void test_a_hot_spot_has_its_share_of_all_cpu_time(void)
{
    /* The loader's work comes before the collector's first sample. */
    shell_ok("vmon -o run sh -c 'shares 0.05; for i in $(seq 200); do /bin/true; done'");
    g_autoptr(Report) report = report_of("run");
    g_autofree char *said = shell_output(
        "cprof run | sed -n 's/.* heavy takes \\([0-9.]*\\)%% of the CPU time.*/\\1/p'");

    double share = report_self(report, "heavy") / report_program_seconds(report);
    g_assert_cmpfloat(g_ascii_strtod(said, NULL) / 100, <=, share * 1.25 + 0.02);
    g_assert_cmpfloat(seconds_of(report, "unknown"), >, 0);
}

static void test_the_demo_shows_a_wait_and_its_cause(void)
{
    g_autoptr(Report) report = report_of_recording("env OMP_WAIT_POLICY=passive heat");
    JsonObject *lock = report_row(report, "locks", 0);
    g_assert_cmpstr(row_text(lock, "name"), ==, "journal_lock");
    g_assert_cmpstr(row_text(lock, "waiter"), ==, "log_progress");
    g_assert_cmpstr(row_text(lock, "holder"), ==, "save_checkpoint");
    g_assert_cmpstr(row_text(finding_of(report, "lock"), "function"), ==, "log_progress");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/budget/long-waits", test_long_waits);
    test_add("/budget/crowded", test_a_crowded_cpu);
    test_add("/budget/lock", test_a_contended_lock);
    test_add("/budget/bystanders", test_bystanders_do_not_dilute_it);
    test_add("/budget/nobody-works", test_a_sleep_counts_once_when_nobody_works);
    test_add("/budget/works-and-joins", test_a_thread_that_has_worked_counts_however_long_it_joins);
    test_add("/budget/filters", test_filters);
    test_add("/budget/starvation", test_starvation);
    test_add("/budget/starved-by-others", test_one_thread_is_starved_by_others);
    test_add("/budget/idle-hot-spot", test_an_idle_thread_is_no_hot_spot);
    test_add("/budget/collector", test_the_collectors_time_is_named);
    test_add("/budget/serial", test_the_serial_part_is_work);
    test_add("/budget/starved-ranks", test_ranks_that_share_a_cpu_are_starved);
    test_add("/budget/straggler", test_the_thread_that_the_others_wait_for);
    test_add("/budget/openmp-straggler", test_an_openmp_thread_that_is_blocked);
    test_add("/budget/ranks", test_the_rank_that_the_others_wait_for);
    test_add("/budget/hot-spot-share", test_a_hot_spot_has_its_share_of_all_cpu_time);
    test_add("/budget/demo", test_the_demo_shows_a_wait_and_its_cause);
    return g_test_run();
}
