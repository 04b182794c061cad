/* What a comparison opens with, and the check that CI makes of it. */

#include "support/json_report.h"

#define GATE "--baseline old --fail-above 50 "

static void record(const char *changes)
{
    shell_ok("ulimit -c 0; vmon -o old regressing &&"
             " for change in %s; do vmon -o $change regressing $change; :; done",
             changes);
}

static JsonObject *total_change(Report *report, const char *name)
{
    return report_find(report, "total_changes", "name", name);
}

static void test_elapsed_time(void)
{
    record("naps");
    shell_ok("cprof " GATE "--fail-on cpu naps && cprof --baseline naps --fail-above 50 old");
    shell_ok("cprof " GATE "--within solve naps");

    static const WrongCall calls[] = {
        {GATE "naps", 3, "The elapsed time"},
        {GATE "naps", 3, "The largest growth is in nap: +1."},
        {GATE "--fail-on ' Elapsed, memory' naps", 3, "(Sleep)"},
        {GATE "--fail-on time naps", 2, "takes cpu, elapsed or memory"},
        {GATE "--fail-on '' naps", 2, "takes cpu, elapsed or memory"},
        {"--baseline old --fail-on cpu naps", 2, "needs --fail-above"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));

    g_autoptr(Report) report = report_of("--baseline old naps");
    JsonObject *sleep = total_change(report, "sleep");
    assert_near(row_number(sleep, "after") - row_number(sleep, "before"), 1.5, 0.15);
    g_assert_cmpstr(row_text(total_change(report, "with_free_cpus"), "verdict"), ==, "slower");
    g_assert_cmpstr(row_text(total_change(report, "cpu"), "verdict"), ==, "noise");
    shell_ok("cprof --baseline old naps | sed -n 2p | grep 'The elapsed time went from'");
    shell_ok("cprof --baseline old --event blocked naps | grep -E '^  nap .* slower'");
}

static void test_memory(void)
{
    record("fills");
    shell_ok("cprof --baseline old fills | grep -E 'Peak memory .* larger'");
    shell_ok("cprof --baseline fills --fail-above 10 --fail-on memory old");
    assert_wrong_calls(
        "cprof", &(WrongCall){GATE "--fail-on memory fills", 3, "growth is in fill_table"}, 1);
}

static void test_caller_of_slower_code_is_slower(void)
{
    record("solves-more");
    g_autoptr(Report) report = report_of("--baseline old solves-more");
    guint row = 1; /* The first is the whole run. */
    while (strcmp(row_text(report_row(report, "changes", row), "name"), "solve") != 0)
        row++;
    JsonObject *solve = report_row(report, "changes", row);

    g_assert_cmpstr(row_text(solve, "verdict"), ==, "slower");
    g_assert_cmpstr(row_text(solve, "self_verdict"), ==, "noise");
    assert_near(row_number(solve, "total_after") / row_number(solve, "total_before"), 4, 0.6);
}

static void test_failed_runs_never_pass(void)
{
    record("crashes is-killed gives-up crashes-a-child ends-a-child");
    shell_ok("cp -r old cut && truncate -s -30 cut/vmon.out");
    shell_ok("cprof --baseline ends-a-child --fail-above 50 ends-a-child");
    shell_ok("cprof --baseline old crashes | sed -n 2p | grep 'has failed'");

    static const WrongCall calls[] = {
        {GATE "crashes", 3, "killed by signal 11"},
        {GATE "--fail-on memory is-killed", 3, "killed by signal 9"},
        {GATE "gives-up", 3, "exited with status 1"},
        {GATE "ends-a-child", 3, "killed by signal 15"},
        {GATE "cut", 3, "incomplete"},
        {"--baseline crashes --fail-above 50 crashes", 1, "the baseline has failed"},
        {"--baseline crashes-a-child --fail-above 50 crashes-a-child", 1, "signal 6"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

static void test_busy_machine_is_no_regression(void)
{
    record("");
    shell_ok("cpu=$(taskset -cp $$ | grep -oE '[0-9]+$');"
             " for i in 1 2; do taskset -c $cpu regressing solves-more & done;"
             " taskset -c $cpu vmon -o crowded regressing; wait");
    shell_ok("cprof " GATE "crowded | grep 'With free CPUs'");
}

/* All its threads are on the CPUs that the test has, beside as many neighbours. */
static void record_crowded(const char *run, const char *command)
{
    shell_ok("for i in $(seq $(nproc | awk '{print ($1 < 4 ? $1 : 4)}')); do"
             " turns none 1 60 & busy=\"$busy $!\"; done;"
             " vmon -o %s %s; status=$?; kill $busy; exit $status",
             run, command);
}

static JsonObject *free_cpus(Report *report)
{
    return total_change(report, "elapsed_with_free_cpus");
}

static void test_work_under_a_lock_is_done_in_turn(void)
{
    record_crowded("old", "turns mutex 4 1");
    record_crowded("slower", "turns mutex 4 2");
    g_autoptr(Report) report = report_of("--baseline old slower");
    g_assert_cmpstr(row_text(free_cpus(report), "verdict"), ==, "slower");
    assert_wrong_calls(
        "cprof",
        &(WrongCall){"--baseline old --fail-above 20 --fail-on elapsed slower", 3, "free CPUs"}, 1);
}

/* Each does a second of work in turns. Only the mutex has a known holder. */
static void test_turns_are_no_regression(void)
{
    static const char *const commands[] = {"turns mutex 4 1", "turns semaphore 4 1",
                                           "turns critical 2 1"};
    shell_ok("vmon -o alone turns none 1 1");

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        record_crowded("old", commands[i]);
        shell_ok("cprof --baseline old --fail-above 25 --fail-on elapsed alone");
        shell_ok("cprof --baseline old --fail-above 25 --fail-on elapsed --own-code alone");
        shell_ok("cprof --baseline alone old > text && ! grep 'With free CPUs.*faster' text");
    }
}

static void test_array_of_locks_is_not_taken_for_one(void)
{
    record_crowded("old", "turns none 4 1");
    record_crowded("new", "turns rows 4 1");
    shell_ok("cprof --baseline old --fail-above 60 --fail-on elapsed new");
}

static void test_serial_part_comes_before_the_threads(void)
{
    record_crowded("crowded", "amdahl main-waits 2 1 1");
    g_autoptr(Report) report = report_of("--baseline crowded crowded");
    g_assert_cmpfloat(row_number(free_cpus(report), "after"), >, 1.3);
}

static void test_library_routine_is_blamed_on_its_caller(void)
{
    write_file("copy.c", "#include \"work.h\"\n"
                         "static char from[1 << 20], to[1 << 20];\n"
                         "static volatile size_t size = sizeof to;\n"
                         "#define COPY_FOR(seconds) for (double end = cpu_seconds() + (seconds);"
                         " cpu_seconds() < end;) for (int i = 0; i < 50; i++)"
                         " memcpy(to, from, size)\n"
                         "NOINLINE void steady(void) { COPY_FOR(0.8); }\n"
                         "NOINLINE void growing(int more) { COPY_FOR(more ? 0.6 : 0.1); }\n"
                         "int main(int n, char **v) { steady(); growing(n > 1); }\n");
    shell_ok("gcc -g -I\"$VPROF_SOURCE\"/tests/programs copy.c &&"
             " vmon -o old ./a.out && vmon -o new ./a.out more");

    assert_wrong_calls("cprof",
                       &(WrongCall){"--baseline old --fail-above 20 --fail-on cpu new", 3,
                                    "growth is in growing, with the library routines"},
                       1);
    shell_ok("cprof --baseline old new > text && grep 'real change is in growing, with' text &&"
             " grep '^  main ' text && ! grep -E '^  (_start|__libc_start|steady)' text");
    shell_ok("cprof --baseline old --table changes new | grep ^steady,");
}

static void test_files_without_elapsed_time(void)
{
    write_file("old", "main;solve 1000\n");
    write_file("new", "main;solve 3000\n");
    shell_ok("cprof " GATE "old");

    static const WrongCall calls[] = {
        {GATE "new", 3, "in solve"},
        {GATE "--fail-on elapsed old", 1, "not recorded in both"},
    };
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/gate/memory", test_memory);
    test_add("/gate/caller", test_caller_of_slower_code_is_slower);
    test_add("/gate/failed-runs", test_failed_runs_never_pass);
    test_add("/gate/busy-machine", test_busy_machine_is_no_regression);
    test_add("/gate/lock", test_work_under_a_lock_is_done_in_turn);
    test_add("/gate/turns", test_turns_are_no_regression);
    test_add("/gate/array-of-locks", test_array_of_locks_is_not_taken_for_one);
    test_add("/gate/serial-part", test_serial_part_comes_before_the_threads);
    test_add("/gate/library", test_library_routine_is_blamed_on_its_caller);
    test_add("/gate/other-files", test_files_without_elapsed_time);
    test_add("/gate/elapsed", test_elapsed_time);
    return g_test_run();
}
