/* Scaling studies, of made-up runs whose every number is known and of real programs. */

#include "features/registry.h"
#include "features/scaling/study.h"
#include "support/features.h"
#include "support/json_report.h"
#include "support/made_up.h"
#include "support/mpi.h"

#include <math.h>

#define HITS_PER_SECOND 100

typedef struct {
    guint ranks;
    double solve;  /* The seconds of each rank. */
    double gather; /* Of rank 0 alone, for which the others wait. */
    double exchange;
} Shape;

static void add_seconds(Profile *profile, Process *process, const char *stack, double seconds)
{
    if (seconds > 0)
        made_up_samples(profile, process, stack, (guint)lround(seconds * HITS_PER_SECOND), 0);
}

static Profile *make_run(Shape shape)
{
    static guint32 next_pid = 1;
    Profile *profile = made_up_profile();
    double elapsed = shape.solve + shape.gather + shape.exchange;

    for (guint rank = 0; rank < shape.ranks; rank++) {
        Process *process = made_up_process(profile, next_pid++);
        process->rank = (int)rank;
        add_seconds(profile, process, "main;solve", shape.solve);
        add_seconds(profile, process, rank == 0 ? "main;gather" : "main;MPI_Bcast", shape.gather);
        add_seconds(profile, process, "main;MPI_Allreduce", shape.exchange);
        g_array_append_vals(process->readings, &(Reading){elapsed}, 1);
        process_note_time(process, elapsed);
    }
    profile_finish(profile);
    return profile;
}

/* Returns the last run, which has the study. */
static Profile *make_study(const Shape *shapes, guint count, gboolean is_weak)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(profiles, make_run(shapes[i]));
        g_ptr_array_add(names, (gpointer) "run");
    }

    StudiedRuns runs = {profiles->pdata[count - 1], (const Profile *const *)profiles->pdata,
                        (const char *const *)names->pdata, count, is_weak};
    g_assert_true(features_study(&runs, NULL));
    g_assert_cmpuint(runs.shown->warnings->len, ==, 0);
    return g_ptr_array_steal_index(profiles, count - 1);
}

static void test_amdahl(void)
{
    /* The smallest run need not have one worker. */
    static const Shape shapes[] = {{16, 9.0 / 16 * 8, 8}, {2, 9.0 / 2 * 8, 8}, {4, 9.0 / 4 * 8, 8}};
    g_autoptr(Profile) profile = make_study(shapes, G_N_ELEMENTS(shapes), FALSE);
    const Study *study = profile->study;
    const RunSummary *last = study_last(study);

    g_assert_cmpuint(last->workers, ==, 16);
    assert_near(study_speedup(study, last, last->elapsed), 44 / 12.5, 1e-9);
    assert_near(study_efficiency(study, last), 44 / 12.5 / 8, 1e-9);
    assert_near(study_serial_fraction(study, last), 0.1, 1e-9);
    assert_near(study_serial_fraction(study, study_point(study, 1)->median), 0.1, 1e-9);
    g_assert_true(isnan(study_serial_fraction(study, study_first(study))));

    const Loss *worst = &g_array_index(study->routines, Loss, 0);
    g_assert_cmpstr(worst->name, ==, "gather");
    assert_near(worst->lost.self, 7, 0.2);
}

static void test_loss_is_divided(void)
{
    static const Shape shapes[] = {{1, 36, 4}, {4, 11, 4, 5}};
    g_autoptr(Profile) profile = make_study(shapes, G_N_ELEMENTS(shapes), FALSE);
    const Study *study = profile->study;
    const RunSummary *last = study_last(study);

    assert_near(study_efficiency(study, last), 0.5, 1e-9);
    assert_near(study_lost_share(study, last, PART_COMPUTATION), 2.0 / 20, 1e-9);
    assert_near(study_lost_share(study, last, PART_IMBALANCE), 3.0 / 20, 1e-9);
    assert_near(study_lost_share(study, last, PART_COMMUNICATION), 5.0 / 20, 1e-9);
    assert_near(study_lost_share(study, last, PART_OTHER), 0, 1e-9);
    g_assert_cmpstr(g_array_index(study->routines, Loss, 0).name, ==, "MPI_Allreduce");
}

static void test_weak_with_repeats(void)
{
    static const Shape shapes[] = {{1, 8}, {5, 8, 0, 9}, {5, 8, 0, 1}, {5, 8, 0, 2}};
    g_autoptr(Profile) profile = make_study(shapes, G_N_ELEMENTS(shapes), TRUE);
    const Study *study = profile->study;
    const StudyPoint *point = study_point(study, 1);

    g_assert_cmpuint(point->run_count, ==, 3);
    assert_near(point->shortest, 9, 1e-9);
    assert_near(point->longest, 17, 1e-9);
    assert_near(study_efficiency(study, point->median), 0.8, 1e-9);
    assert_near(study_speedup(study, point->median, point->median->elapsed), 4, 1e-9);
    assert_near(study_serial_fraction(study, point->median), 0.25, 1e-9);
    assert_near(study_lost_share(study, point->median, PART_COMMUNICATION), 0.2, 1e-9);
}

static void test_median_of_two_is_their_mean(void)
{
    static const Shape shapes[] = {{1, 14, 2}, {1, 18, 2}, {4, 4, 1}, {4, 4, 3}};
    g_autoptr(Profile) profile = make_study(shapes, G_N_ELEMENTS(shapes), FALSE);
    const Study *study = profile->study;
    const RunSummary *last = study_last(study);

    assert_near(study_first(study)->elapsed, 18, 1e-9);
    assert_near(study_speedup(study, last, last->elapsed), 3, 1e-9);
    assert_near(study_lost_share(study, last, PART_IMBALANCE), 0.25, 1e-9);
    assert_near(g_array_index(study->routines, Loss, 0).lost.self, 1.5, 0.2);
}

static double row_value(Report *report, guint index, const char *key)
{
    return row_number(report_row(report, "scaling", index), key);
}

static void assert_blamed(Report *report, const char *function)
{
    g_assert_cmpstr(row_text(report_find(report, "findings", "kind", "scaling"), "function"), ==,
                    function);
}

static double lost_share(const char *runs, const char *column)
{
    g_autofree char *value = shell_output(
        "cprof --scaling --table scaling-losses %s |"
        " awk -F, 'NR == 1 {for (i = 1; i <= NF; i++) at[$i] = i} END {print $at[\"%s\"]}'",
        runs, column);
    return g_ascii_strtod(value, NULL);
}

static void test_known_serial_part(void)
{
    static const char *const styles[] = {"openmp", "main-waits", "main-takes-part", "steps",
                                         "processes"};

    for (gsize i = 0; i < G_N_ELEMENTS(styles); i++) {
        g_test_message("%s", styles[i]);
        shell_ok("for n in 1 3; do vmon -o run$n amdahl %s $n 0.3 0.7; done", styles[i]);
        g_autoptr(Report) report = report_of("--scaling run3 run1");

        g_assert_cmpstr(row_text(report_row(report, "scaling", 0), "run"), ==, "run1");
        g_assert_cmpfloat(row_value(report, 0, "workers"), ==, 1);
        g_assert_cmpfloat(row_value(report, 1, "workers"), ==, 3);
        assert_near(row_value(report, 1, "speedup"),
                    row_value(report, 0, "elapsed_seconds") /
                        row_value(report, 1, "elapsed_seconds"),
                    1e-3);
        assert_near(row_value(report, 1, "serial_fraction"), 0.3, 0.1);
        assert_blamed(report, "set_up");
    }
}

/* In seconds, since a busy machine makes every share smaller. */
static void test_serial_code_and_imbalance_are_told_apart(void)
{
    shell_ok("for n in 1 2; do vmon -o serial$n amdahl openmp $n 0.4 0.3;"
             " vmon -o uneven$n amdahl uneven $n 0.4 0.3; done");
    g_autoptr(Report) serial = report_of("--scaling serial1 serial2");
    assert_near(lost_share("serial1 serial2", "serial_code") *
                    row_value(serial, 1, "elapsed_seconds"),
                0.2, 0.05);

    g_autoptr(Report) uneven = report_of("--scaling uneven1 uneven2");
    double elapsed = row_value(uneven, 1, "elapsed_seconds");
    assert_near(lost_share("uneven1 uneven2", "serial_code") * elapsed, 0, 0.05);
    g_assert_cmpfloat(lost_share("uneven1 uneven2", "load_balance") * elapsed, >, 0.08);
    shell_ok("cprof --scaling --table scaling-regions uneven? | grep 'with_uneven_openmp .OpenMP'");
}

static void record_on_one_cpu(const char *command)
{
    shell_ok("cpu=$(taskset -cp $$ | grep -oE '[0-9]+$');"
             " for n in 1 3; do taskset -c $cpu vmon -o run$n %s; done",
             command);
}

static void test_each_figure_names_its_clock(void)
{
    record_on_one_cpu("amdahl main-waits $n 0.3 0.9");
    g_autoptr(Report) report = report_of("--scaling run1 run3");
    g_assert_cmpfloat(row_value(report, 1, "elapsed_seconds"), >, 1.15);
    assert_near(row_value(report, 1, "seconds_with_a_cpu_each"), 0.6, 0.15);

    g_autofree char *text = shell_output("cprof --scaling run1 run3");
    assert_contains(text, "With a CPU for each worker, the time would go from about");
    assert_contains(text, "on 3 workers, with a CPU for each, it would take");
    assert_contains(text, "Speed-up, as measured");

    /* A routine's share is of the time by its own clock. */
    g_autofree char *whole = shell_output("cprof --scaling --table scaling-routines run1 run3 |"
                                          " awk -F, 'NR == 2 {print $2 / $3}'");
    assert_near(g_ascii_strtod(whole, NULL), row_value(report, 1, "seconds_with_a_cpu_each"), 1e-3);
}

static void test_work_in_turns_is_never_called_parallel(void)
{
    /* How much of the work is seen to be under the lock varies, and with it what can be said. */
    record_on_one_cpu("turns mutex $n 1");
    g_autoptr(Report) report = report_of("--scaling run1 run3");
    JsonObject *row = report_row(report, "scaling", 1);
    g_assert_true(json_object_get_null_member(row, "serial_fraction") ||
                  row_number(row, "serial_fraction") > 0.75);

    record_on_one_cpu("turns semaphore $n 1");
    shell_ok("cprof --scaling run1 run3 | grep 'The serial fraction is unknown'");
}

static void test_threads_that_only_wait(void)
{
    shell_ok("for n in 1 6; do vmon -o run$n amdahl sleepers $n 0 1.8; done");
    g_autoptr(Report) report = report_of("--scaling run1 run6");
    g_assert_cmpfloat(row_value(report, 1, "workers"), ==, 6);
}

static void test_ranks_and_threads(void)
{
    if (!build_has("mpi"))
        return;

    shell_ok(MPICH_RUN " -np 1 vmon -o one amdahl-mpich openmp 1 0.6 0.6");
    shell_ok("vmon -o four " MPICH_RUN " -np 2 amdahl-mpich openmp 2 0.6 0.6");
    g_autoptr(Report) report = report_of("--scaling one four");
    g_assert_cmpfloat(row_value(report, 0, "workers"), ==, 1);
    g_assert_cmpfloat(row_value(report, 1, "workers"), ==, 4);
    g_assert_cmpfloat(row_value(report, 1, "ranks"), ==, 2);
    shell_ok("cprof --scaling --table scaling-routines one four | grep ^set_up, |"
             " awk -F, '{exit !($NF > 0.35 && $NF < 0.55)}'");
}

static void assert_warns(const char *runs, const char *text)
{
    g_autoptr(Outcome) outcome = shell("cprof --scaling %s", runs);
    g_assert_cmpint(outcome->status, ==, 0);
    assert_contains(outcome->errors, text);
}

static void test_runs_that_do_not_belong(void)
{
    shell_ok("vmon -o one amdahl openmp 1 0 0.1 && vmon -o again amdahl openmp 1 0 0.1 &&"
             " vmon -o larger amdahl openmp 2 0 0.3 && vmon -o other shares 0.1 &&"
             " cpu=$(taskset -cp $$ | grep -oE '[0-9]+$') &&"
             " taskset -c $cpu vmon -o crowded amdahl openmp 2 0 0.1 &&"
             " ! vmon -o failed amdahl unknown 1 0 0.1");

    assert_warns("one other", "other is a run of shares, but");
    assert_warns("one crowded", "crowded has more workers than CPUs, 2 on 1");
    assert_warns("one larger", "may be different problems");
    assert_warns("one again", "the same number of workers");
    assert_warns("one one crowded", "are the same run");
    assert_warns("one crowded failed", "failed has failed");
    shell_ok("! cprof --scaling --weak one larger 2>&1 | grep 'different problems'");
    shell_ok("! cprof --scaling one crowded 2>&1 | grep 'another'");

    write_file("stacks.folded", "main;solve 10\n");
    static const WrongCall calls[] = {
        {"--scaling one", 2, "two runs or more"},
        {"--weak one larger", 2, "needs --scaling"},
        {"--scaling one nowhere", 1, "nowhere"},
        {"--scaling one stacks.folded", 1, "stacks.folded does not say how long"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));

    shell_ok("cprof --scaling --export report.pdf one crowded && pdftotext report.pdf - |"
             " grep -c 'Speed-up'");
    shell_ok("cprof --scaling --view scaling --export plot.svg one again && test -s plot.svg");
    shell_ok("cprof --scaling --view scaling --plot-only --export plot.pdf one crowded &&"
             " pdftotext plot.pdf && grep Measured plot.txt && ! grep 'Serial fraction' plot.txt");
    shell_ok("cprof --scaling --format csv one again crowded | grep -E '^1,,2,'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/scaling/amdahl", test_amdahl);
    test_add("/scaling/losses", test_loss_is_divided);
    test_add("/scaling/weak", test_weak_with_repeats);
    test_add("/scaling/median", test_median_of_two_is_their_mean);
    test_add("/scaling/clocks", test_each_figure_names_its_clock);
    test_add("/scaling/turns", test_work_in_turns_is_never_called_parallel);
    test_add("/scaling/warnings", test_runs_that_do_not_belong);
    test_add("/scaling/hybrid", test_ranks_and_threads);
    test_add("/scaling/serial-part", test_known_serial_part);
    test_add("/scaling/serial-or-uneven", test_serial_code_and_imbalance_are_told_apart);
    test_add("/scaling/sleepers", test_threads_that_only_wait);
    return g_test_run();
}
