/* What perf has recorded: its text in the layouts that it prints, and perf.data. */

#include "support/json_report.h"

#include <unistd.h>

static double samples_of(Report *report, guint event)
{
    return row_number(report_row(report, "events", event), "samples");
}

static void test_layouts(void)
{
    static const char *const texts[] = {
        "Worker 1 7/8 [003] 5.25: 1000 cpu-clock:u: \n\t 4005b1 f(int)+0x1d (/bin/a (deleted))\n\n",
        "         solver     7  5.25:  1000 cpu-clock:u:      4005b1 f(int)+0x1d (/bin/a)\n",
        "solver 7 U     5.25: 1000 cpu-clock: \n\t4005b1 f(int)+0x1d (/bin/a)\n",
        "solver 7 1000 task-clock: \r\n\r\n        4005b1 f(int) (/bin/a)\r\n",
        "# ========\n# captured on: now\nsolver 7 5.25: 1000 cpu-clock:\n\t0 f(int)\n",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        write_file("perf.txt", texts[i]);
        g_autoptr(Report) report = report_of("perf.txt");
        assert_near(report_self(report, "f(int)"), 1e-6, 1e-15);
        assert_near(row_number(report_row(report, "processes", 0), "pid"), 7, 0);
        report_assert_no_warnings(report);
    }
}

static void test_inlined_calls_lines_and_periods(void)
{
    write_file("perf.txt", "a 1 1.0: 300 cycles: \n"
                           "\t1274 inner+0x4\n  a.h:3 (inlined)\n"
                           "\t1274 outer+0x4 (/a)\n  a.c:7\n"
                           "\t10a2 [unknown] (/lib/b.so)\n  ??:0\n\n"
                           "a 1 2.0: 100 cycles: \n\t1280 outer+0x10 (/a)\n  a.c:8\n\n"
                           "a 1 3.0: sched:sched_switch: prev_comm=a prev_pid=1\n");
    g_autoptr(Report) report = report_of("perf.txt");

    assert_near(report_self(report, "inner"), 300, 0);
    assert_near(report_total(report, "outer"), 400, 0);
    assert_near(report_total(report, "[b.so]"), 300, 0);
    g_assert_cmpstr(row_text(report_row(report, "lines", 0), "file"), ==, "a.h");
    g_assert_cmpstr(row_text(report_row(report, "events", 1), "name"), ==, "sched:sched_switch");
    report_assert_no_warnings(report);

    g_autoptr(Report) later = report_of("--time 0.5: perf.txt");
    assert_near(report_total(later, "outer"), 100, 0);
}

static void test_text_without_indentation(void)
{
    write_file("bare", "dd 100 cycles:\n401200 relax\n401100 main\n\n"
                       "dd 100 cycles:\nabcd residual (solver)\n401100 main\n");
    g_autoptr(Report) report = report_of("bare");
    assert_near(report_self(report, "relax"), 1, 0);
    assert_near(report_self(report, "residual"), 1, 0);
    assert_near(report_total(report, "main"), 2, 0);
    report_assert_no_warnings(report);

    /* With lines, inlined calls, mappings and samples without stacks. */
    shell_ok("cat \"$VPROF_SOURCE\"/tests/fuzz/seeds/perf-script.txt > text &&"
             " cprof --format json text > expected && sed -i 's/^\\s*//' text &&"
             " cprof --format json text | cmp - expected");
}

static void test_damage_is_named(void)
{
    static const WrongCall calls[] = {
        {"stray", 0, "line 3"},
        {"prose", 0, "2 lines were left out"},
        {"cut", 0, "cut off"},
        {"perf.data", 1, "perf could not read"},
    };
    write_file("stray", "a 1 1.0: cycles:\n\t10 f (/a)\nWarning: some text\n");
    write_file("prose", "a 1 1.0: cycles:\n10 f (/a)\nadd more samples\n20 g (/a)\n");
    write_file("cut", "a 1 1.0: cycles:\n\t10 f (/a)\n\t20 ma");
    write_file("perf.data", "PERFILE2 and nothing more");
    assert_wrong_calls("cprof", calls, G_N_ELEMENTS(calls));

    g_autoptr(Outcome) outcome = shell("cprof=$(which cprof) && PATH=/nowhere $cprof perf.data");
    g_assert_cmpint(outcome->status, ==, 1);
    assert_contains(outcome->errors, "perf, which is not installed");
}

static void check_recording(const char *build_flags, const char *perf_flags)
{
    shell_ok("gcc -O2 -g %s -o shares \"$VPROF_SOURCE\"/tests/programs/shares.c", build_flags);
    g_autoptr(Outcome) recording = shell(
        "HOME=$PWD perf record -o perf.data -e cpu-clock:u -F 500 %s ./shares 0.4", perf_flags);
    if (recording->status != 0) {
        g_test_skip("perf is not allowed to record here");
        return;
    }

    g_autoptr(Report) data = report_of("perf.data");
    assert_near(report_self(data, "heavy") / report_sampled_seconds(data), 0.75, 0.12);
    assert_near(row_number(report_row(data, "lines", 0), "line"), 7, 0);
    shell_ok("cprof -e perf.data | grep -E '%%.*The hot line'");

    shell_ok("perf script > perf.txt");
    g_autoptr(Report) text = report_of("perf.txt");
    assert_near(report_self(text, "heavy"), report_self(data, "heavy"), 0.01);
    assert_near(samples_of(text, 0), samples_of(data, 0), 0);
    report_assert_no_warnings(text);

    shell_ok("HOME=$PWD perf record -N -B -o old.data -e cpu-clock:u ./shares 0.05 && touch -d '1 "
             "hour' shares");
    g_autoptr(Report) after_rebuild = report_of("old.data");
    g_assert_nonnull(report_find(after_rebuild, "warnings", "kind", "changed-module"));
}

static void test_recording_with_stacks(void)
{
    check_recording("-no-pie", "--call-graph dwarf");
}

static void test_recording_without_stacks(void)
{
    check_recording("-pie", "");
}

/* FALSE, with the test skipped, if this perf cannot record in that way. */
static gboolean record_shares(const char *flags, const char *redirection)
{
    shell_ok("gcc -O2 -g -o shares \"$VPROF_SOURCE\"/tests/programs/shares.c");
    g_autoptr(Outcome) recording = shell(
        "HOME=$PWD perf record -N -g -e cpu-clock:u -F 500 %s ./shares 0.2 %s", flags, redirection);
    if (recording->status != 0)
        g_test_skip("perf cannot record like that here");
    return recording->status == 0;
}

static void assert_has_all_samples_and_lines(void)
{
    g_autofree char *count = shell_output("perf script --force -i perf.data -F event -G | wc -l");
    g_autoptr(Report) report = report_of("perf.data");

    assert_near(samples_of(report, 0), g_ascii_strtod(count, NULL), 0);
    g_assert_true(g_str_has_suffix(row_text(report_row(report, "lines", 0), "file"), "shares.c"));
    assert_near(row_number(report_row(report, "lines", 0), "line"), 7, 0);
    report_assert_no_warnings(report);
}

static void test_compressed(void)
{
    if (!record_shares("-o perf.data -z", ""))
        return;
    assert_has_all_samples_and_lines();

    /* It has no build ids, so only the date tells that the lines may be another build's. */
    shell_ok("touch -d '1 hour' shares");
    g_autoptr(Report) report = report_of("perf.data");
    g_assert_null(report_find(report, "lines", "file", "shares.c"));
    g_assert_nonnull(report_find(report, "warnings", "kind", "changed-module"));
}

static void test_pipe_mode(void)
{
    if (record_shares("-o -", "> perf.data"))
        assert_has_all_samples_and_lines();
}

static void test_folder_of_threads(void)
{
    if (record_shares("-o perf.data --threads", ""))
        assert_has_all_samples_and_lines();
}

static void test_file_of_another_user(void)
{
    if (geteuid() != 0) {
        g_test_skip("only root can give a file away");
    } else if (record_shares("-o perf.data", "")) {
        shell_ok("chown nobody perf.data");
        assert_has_all_samples_and_lines();
    }
}

static void test_files_by_others(void)
{
    static const struct {
        const char *name;
        double samples;
    } files[] = {
        {"perf-data/perf.data.callgraph-3.8", 1768},
        {"perf-data/perf.data.singleprocess-3.8", 13},
        {"perf-script/perf-cycles-instructions-01.txt", 333},
        {"perf-script/perf-dd-stacks-01.txt", 11},
        {"perf-script/perf-funcab-pid-01.txt", 228},
        {"perf-script/perf-iperf-stacks-pidtid-01.txt", 201},
        {"perf-script/perf-numa-stacks-01.txt", 200},
    };
    g_autofree char *folder = outside_data("");

    for (gsize i = 0; folder != NULL && i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_strdup_printf("'%s/%s'", folder, files[i].name);
        g_autoptr(Report) report = report_of(path);
        assert_near(samples_of(report, 0), files[i].samples, 0);
        report_assert_no_warnings(report);
        if (strstr(path, "funcab") != NULL)
            assert_near(report_self(report, "func_b"), 116, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/perf/layouts", test_layouts);
    test_add("/perf/inlined-lines-periods", test_inlined_calls_lines_and_periods);
    test_add("/perf/without-indentation", test_text_without_indentation);
    test_add("/perf/damage", test_damage_is_named);
    test_add("/perf/recording-with-stacks", test_recording_with_stacks);
    test_add("/perf/recording-without-stacks", test_recording_without_stacks);
    test_add("/perf/compressed", test_compressed);
    test_add("/perf/pipe-mode", test_pipe_mode);
    test_add("/perf/folder-of-threads", test_folder_of_threads);
    test_add("/perf/another-user", test_file_of_another_user);
    test_add("/perf/by-others", test_files_by_others);
    return g_test_run();
}
