/* Large runs: bundles and merged files give what the files themselves give. */

#include "load/load.h"
#include "query/timeline.h"
#include "support/json_report.h"
#include "support/mpi.h"

#define SUMS "cprof --format folded %s 2> /dev/null"

/* With less room than a few files take, so that the run counts as too large. */
#define CONDENSED "VPROF_DETAIL_MIB=0.001 "

/* Open MPI leaks, from plugins that it has unloaded by then. */
#define MERGE_TOGETHER "env ASAN_OPTIONS=detect_leaks=0 " MPIRUN " cprof-merge"

static void record_four_ranks(void)
{
    shell_ok(
        "gcc -O2 -g -finstrument-functions -o program \"$VPROF_SOURCE\"/tests/programs/shares.c"
        " && " MPIRUN " vmon --io -o run sh -c 'exec ./program 0.$((OMPI_COMM_WORLD_RANK + 1))'");
}

static void assert_same_reports(const char *input, const char *other)
{
    shell_ok("reports() { cprof --format json \"$@\" && cprof -e \"$@\" &&"
             " cprof --format json --rank 2 --time 0.1:0.2 \"$@\" &&"
             " for view in $(cprof --list-views); do cprof --view $view \"$@\" || return; done; };"
             " reports %s > first 2>&1 && reports %s > second 2>&1 && diff first second",
             input, other);
}

static void test_merged_equals_direct(void)
{
    record_four_ranks();
    shell_ok("ls -lA --full-time run > before && cksum run/* >> before &&"
             " cprof-merge -o alone.vmon run && " MERGE_TOGETHER " -o together.vmon run &&"
             " cmp before <(ls -lA --full-time run; cksum run/*) && rm program");

    g_autoptr(Report) report = report_of("together.vmon");
    g_assert_cmpuint(report_count(report, "processes"), ==, 4);
    g_assert_cmpuint(report_count(report, "flow"), >, 2);
    assert_near(report_total(report, "heavy"), 0.75, 0.1);
    assert_same_reports("run", "alone.vmon");
    assert_same_reports("run", "together.vmon");
}

static void test_merged_file_gets_names_and_may_lie_in_the_folder(void)
{
    shell_ok("cp \"$(which shares)\" program && vmon --no-names -o run ./program 0.1 &&"
             " cprof --format json run > expected && cprof-merge -o run/job.vmon run &&"
             " cprof-merge -o run/job.vmon run && cprof --format json run | cmp - expected &&"
             " rm program && cprof --format json run/job.vmon | cmp - expected");
}

static void write_many_ranks(void)
{
    shell_ok("vmon -o real shares 0.2 &&"
             " large-run real run 64 3000");
}

/* Each half is too few files to be bundled. */
static void test_bundles_lose_nothing(void)
{
    write_many_ranks();
    shell_ok("for half in 0-19 20-39; do"
             " files=$(seq -f run/vmon.out.%%g ${half/-/ });"
             " diff <(cprof -n -l -s 99 $files) <(cprof -n -l -s 99 --rank $half run)"
             " && diff <(cprof --view memory --format csv $files)"
             " <(cprof --view memory --format csv --rank $half run) || exit; done");
}

static void test_condensed_run_has_exact_totals(void)
{
    write_many_ranks();
    shell_ok("for rank in 0-63 7; do diff <(" SUMS ") <(" CONDENSED SUMS ") || exit; done",
             "--rank $rank run", "--rank $rank run");
    shell_ok("VPROF_DETAIL_MIB=0.1 cprof-merge -o job.vmon run && test $(stat -c %%s job.vmon) -lt"
             " $(($(cat run/* | wc -c) / 4))");

    g_autoptr(Report) whole = report_of("run");
    g_autoptr(Report) merged = report_of("job.vmon");
    g_assert_nonnull(report_find(merged, "warnings", "kind", "summed-samples"));
    assert_near(report_sampled_seconds(merged), 64 * 3000 * 0.004, 1e-6);
    assert_near(report_kernel_seconds(merged), report_kernel_seconds(whole), 0);
    for (guint i = 0; i < report_count(whole, "processes"); i++)
        assert_near(row_number(report_row(merged, "processes", i), "peak_rss_bytes"),
                    row_number(report_row(whole, "processes", i), "peak_rss_bytes"), 0);

    g_autoptr(Report) first_half = report_of("--time :6.15 job.vmon");
    assert_near(report_sampled_seconds(first_half) / report_sampled_seconds(merged), 0.5, 0.05);
    shell_ok("cprof job.vmon | grep '250 Hz on average'");
}

static void assert_rows_agree(Report *first, Report *second, const char *list, const char *key)
{
    g_assert_cmpuint(report_count(first, list), ==, report_count(second, list));
    for (guint i = 0; i < report_count(first, list); i++)
        assert_near(row_number(report_row(first, list, i), key),
                    row_number(report_row(second, list, i), key), 1e-3);
}

static void test_condensed_run_keeps_its_waits_and_its_heap(void)
{
    write_many_ranks();
    shell_ok(CONDENSED "cprof-merge -o job.vmon run");
    g_autoptr(Report) whole = report_of("run");
    g_autoptr(Report) merged = report_of("job.vmon");

    g_assert_cmpuint(report_count(whole, "events"), ==, 6);
    g_assert_cmpfloat(row_number(report_find(whole, "budget", "kind", "io"), "seconds"), >, 5);
    assert_rows_agree(whole, merged, "events", "total");
    assert_rows_agree(whole, merged, "budget", "seconds");
    shell_ok("for event in heap-peak heap-leaked heap-allocated; do"
             " diff <(" SUMS ") <(" SUMS ") || exit; done",
             "--event $event run", "--event $event job.vmon");

    g_autoptr(Report) blocked = report_of("--event blocked run");
    g_autoptr(Report) blocked_and_merged = report_of("--event blocked job.vmon");
    assert_rows_agree(blocked, blocked_and_merged, "lines", "self");
}

static void test_runs_of_a_study_share_their_room(void)
{
    shell_ok(
        "vmon -o real shares 0.2 && large-run real few 4 30000 && large-run real many 8 15000");
    shell_ok(
        "export VPROF_DETAIL_MIB=$(cat many/vmon.out* | wc -c | awk '{print 1.5 * $1 / 2^20}');"
        " ! cprof many 2>&1 | grep 'large.*summed' &&"
        " cprof --scaling --format csv few many 2> warnings > shared &&"
        " grep 'many: .*summed' warnings && ! grep 'few: .*summed' warnings");
    shell_ok("cprof --scaling --format csv few many | diff - shared");
}

static void test_steady_ranks_look_steady_when_condensed(void)
{
    write_many_ranks();
    shell_ok(CONDENSED "cprof-merge -o job.vmon run");
    g_autoptr(Profile) profile = load_profile((const char *[]){"job.vmon", NULL}, NULL, NULL);
    g_autoptr(Filter) everything = filter_new();
    g_autoptr(Query) query = query_new(profile, everything, NULL);
    g_autoptr(Timeline) timeline = timeline_new(query);

    const TimelineRow *rank = timeline_row(timeline, 1);
    for (int second = 1; second < 11; second++)
        assert_near(timeline_mean(timeline, rank, second, second + 1).rates[ACTIVITY_WORKING], 1,
                    0.05);
}

/* Traced calls refer to the file's own frames, and exec begins its ids anew. */
static void test_condensed_calls_and_exec(void)
{
    record_four_ranks();
    shell_ok("for event in PROF FLOW; do diff <(" SUMS ") <(" CONDENSED SUMS ") || exit; done",
             "--event $event run", "--event $event run");
}

static void test_damaged_file_costs_only_itself(void)
{
    write_many_ranks();
    shell_ok(
        "truncate -s -2 run/vmon.out.3 && echo junk > run/vmon.out.5 &&"
        " head -c 50 /dev/zero | dd of=run/vmon.out.9 bs=1 seek=3000 conv=notrunc 2> /dev/null");
    g_autoptr(Outcome) direct = shell(CONDENSED "cprof --format folded run");
    g_autoptr(Outcome) merged =
        shell(CONDENSED "cprof-merge -o job.vmon run && cprof --format folded job.vmon");

    g_assert_cmpstr(merged->output, ==, direct->output);
    assert_contains(merged->errors, "vmon.out.3: the file is cut off");
    assert_contains(merged->errors, "vmon.out.5: it is neither");
    assert_contains(merged->errors, "vmon.out.9: the file is damaged");
}

static void test_merged_file_tells_what_it_lacks(void)
{
    shell_ok("vmon -o run true && echo junk > run/vmon.out.1 && : > run/vmon.out.2 &&"
             " ln -s gone run/vmon.out.3 && cprof-merge -o alone.vmon run && " MERGE_TOGETHER
             " -o together.vmon run && rm -r run");

    static const char *const files[] = {"alone.vmon", "together.vmon"};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *text = shell_output("cprof %s 2>&1", files[i]);
        assert_contains(text, "could not be merged: run/vmon.out.1: it is neither");
        assert_contains(text, "could not be merged: run/vmon.out.2: the file is empty");
        assert_contains(text, "could not be merged: run/vmon.out.3: No such file");
    }
}

static void test_wrong_calls(void)
{
    static const WrongCall calls[] = {
        {"run", 2, "with -o"},
        {"-o job.vmon nowhere", 1, "nowhere: No such"},
        {"-o job.vmon run/vmon.out", 1, "Not a directory"},
        {"-o job.vmon empty", 1, "holds no recorded"},
        {"-o run/vmon.out run", 1, "not replaced"},
        {"-o nowhere/job.vmon run", 1, "No such"},
    };
    shell_ok("mkdir empty && vmon -o run true");
    assert_wrong_calls("cprof-merge", calls, G_N_ELEMENTS(calls));
    shell_ok("! timeout 60 " MERGE_TOGETHER " -o run/vmon.out run 2> errors &&"
             " test $(grep -c 'not replaced' errors) = 1 && ! ls job.vmon*");
}

/* A stand-in for perf holds the reader up for as long as the test needs. */
static void test_progress_only_on_a_terminal(void)
{
    write_file("perf.data", "PERFILE2");
    write_file("perf",
               "#!/bin/sh\n[ $1 = script ] || exit\nsleep 1.4\necho 'a 1 1.0: cycles: 1 f (/a)'\n");
    g_autofree char *seen = shell_output("chmod +x perf && export PATH=$PWD:$PATH TERM=xterm;"
                                         " cprof perf.data 2> errors > /dev/null &"
                                         " script -qec 'cprof perf.data' /dev/null < /dev/null &&"
                                         " wait && test ! -s errors");
    assert_contains(seen, "0% Reading perf.data");
    assert_contains(seen, "\r\033[KProfile of");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/large/merged-equals-direct", test_merged_equals_direct);
    test_add("/large/merged-names", test_merged_file_gets_names_and_may_lie_in_the_folder);
    test_add("/large/bundles", test_bundles_lose_nothing);
    test_add("/large/condensed", test_condensed_run_has_exact_totals);
    test_add("/large/condensed-timeline", test_steady_ranks_look_steady_when_condensed);
    test_add("/large/condensed-calls", test_condensed_calls_and_exec);
    test_add("/large/damaged", test_damaged_file_costs_only_itself);
    test_add("/large/left-out", test_merged_file_tells_what_it_lacks);
    test_add("/large/wrong-calls", test_wrong_calls);
    test_add("/large/progress", test_progress_only_on_a_terminal);
    test_add("/large/waits-and-heap", test_condensed_run_keeps_its_waits_and_its_heap);
    test_add("/large/study", test_runs_of_a_study_share_their_room);
    return g_test_run();
}
