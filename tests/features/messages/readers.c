/* The readers of SDDF and PICL, and the writer of SDDF. */

#include "features/messages/traces.h"

static Report *report_of_outside(const char *path)
{
    g_autofree char *quoted = g_shell_quote(path);
    return report_of(quoted);
}

static void assert_reads_back_the_same(const char *arguments)
{
    shell_ok(
        "cprof --format sddf %s > once.sddf && cprof --format sddf once.sddf | cmp - once.sddf &&"
        " for view in spacetime gantt utilization matrix traffic queues; do"
        "   cmp <(cprof --format csv --view $view %s) <(cprof --format csv --view $view once.sddf) "
        "|| exit;"
        " done",
        arguments, arguments);
}

static void test_other_programs_files_give_their_known_values(void)
{
    static const struct {
        const char *name;
        guint records, tasks, messages, bytes;
    } files[] = {
        {"pvm/tracer-master1.trace", 75, 4, 9, 1296},
        {"pvm/console-master1.trace", 85, 4, 9, 1296},
        {"pvm/tracer-master1-all.trace", 228, 4, 9, 1296},
        {"pvm/tracer-master1-time.trace", 27, 4, 0, 0},
        {"pvm/tracer-master1-count.trace", 27, 4, 0, 0},
        {"pvm/console-spmd6.trace", 100, 6, 6, 24},
        {"pvm/tracer-timing.trace", 987, 2, 241, 22222560},
        {"picl/conceptual-pingpong.trf", 12, 2, 2, 32768 + 256},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = outside_data(files[i].name);
        if (path == NULL)
            return;

        g_autoptr(Report) report = report_of_outside(path);
        g_assert_cmpuint(report_trace_number(report, "records"), ==, files[i].records);
        g_assert_cmpuint(report_count(report, "processes"), ==, files[i].tasks);
        g_assert_cmpuint(report_trace_number(report, "messages"), ==, files[i].messages);
        g_assert_cmpuint(report_trace_number(report, "bytes"), ==, files[i].bytes);
        assert_all_matched(report);
    }
}

static void test_pvm_names_tasks_and_counts_calls(void)
{
    g_autofree char *full = outside_data("pvm/tracer-master1.trace");
    g_autofree char *totals = outside_data("pvm/tracer-master1-count.trace");
    if (full == NULL || totals == NULL)
        return;

    g_autoptr(Report) report = report_of_outside(full);
    assert_pairs(report, "262151>262152 1 420, 262151>262153 1 420, 262151>262154 1 420, "
                         "262152>262151 1 8, 262152>262153 1 4, 262153>262151 1 8, "
                         "262153>262154 1 4, 262154>262151 1 8, 262154>262152 1 4");
    g_assert_cmpstr(row_text(report_row(report, "processes", 1), "host"), ==, "localhost");
    g_assert_nonnull(report_find(report, "processes", "command", "slave1"));

    g_autofree char *calls = shell_output("cprof --view gantt --format csv '%s'", totals);
    assert_contains(calls, "pvm_recv,,,9,");
    assert_contains(calls, "pvm_exit,,,4,");

    g_autofree char *quoted = g_shell_quote(full);
    assert_reads_back_the_same(quoted);
}

static void test_sddf_without_events_is_parsed_and_refused(void)
{
    g_autofree char *path = outside_data("sddf/dimemas-config-header.sddf");
    if (path == NULL)
        return;

    g_autoptr(Outcome) outcome = shell("cprof '%s'", path);
    g_assert_cmpint(outcome->status, ==, 1);
    assert_contains(outcome->errors, "8 descriptors and 0 records");
}

static void assert_states(Report *report, guint lane, double overhead, double idle)
{
    assert_near(row_number(report_row(report, "lanes", lane), "overhead_seconds"), overhead, 1e-9);
    assert_near(row_number(report_row(report, "lanes", lane), "idle_seconds"), idle, 1e-9);
}

/* It has a broadcast, a multicast to the sender itself, a poll in vain and a receive of wildcards.
 */
static void test_xpvm(void)
{
    g_autoptr(Report) report = report_of(SEEDS "xpvm.sddf");
    assert_pairs(report, "262145>262146 2 120, 262146>262145 1 8");
    report_assert_no_warnings(report);
    assert_states(report, 0, 25e-6, 50e-6);
    assert_states(report, 1, 45e-6, 60e-6);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 0), "user_seconds"), ==, 1.5);
    g_assert_cmpfloat(row_number(report_row(report, "processes", 1), "exit_status"), ==, 1);
}

/* A daemon's id has the top bit set, and PVM prints it as a negative number. */
static void test_a_pvm_daemon_keeps_its_id(void)
{
    shell_ok("sed 's/3, 100, 1, 262145 }/3, 100, 1, -2147221504 }/;"
             " s/262146, 262145, 3, /262146, -2147483648, 3, /' " SEEDS "xpvm.sddf > daemon.sddf");
    g_autoptr(Report) report = report_of("daemon.sddf");
    assert_pairs(report, "-2147221504>262146 1 100, -1>262145 1 0, 262145>262146 1 20");

    g_autofree char *ends = shell_output("cprof --table messages daemon.sddf | cut -d, -f2,3");
    assert_contains(ends, "-2147221504,262146\n");
    assert_contains(ends, "262146,-2147483648\n");
    assert_reads_back_the_same("daemon.sddf");

    shell_ok("sed 's/262145/-2147221504/g' " SEEDS "xpvm.sddf > own.sddf &&"
             " cprof --format sddf own.sddf > again.sddf");
    static const char *const with_own_records[] = {"own.sddf", "again.sddf"};
    for (gsize i = 0; i < G_N_ELEMENTS(with_own_records); i++) {
        g_autoptr(Report) own = report_of(with_own_records[i]);
        g_assert_cmpfloat(row_number(report_row(own, "lanes", 0), "address"), ==, -2147221504);
        g_assert_cmpfloat(row_number(report_row(own, "lanes", 0), "pid"), ==, -2147221504);
        g_assert_cmpfloat(row_number(report_row(own, "processes", 0), "pid"), ==, -2147221504);
    }
}

static void test_paragraph_vocabulary(void)
{
    g_autoptr(Report) report = report_of(SEEDS "paragraph.sddf");
    assert_pairs(report, "0>1 1 64");
    assert_states(report, 0, 0.1, 0);
    assert_states(report, 1, 0.2, 0.5);

    g_autofree char *regions =
        shell_output("cprof --view gantt --user-regions --format csv " SEEDS "paragraph.sddf");
    assert_contains(regions, "task 7,,1,0.5,");
}

static void test_old_picl(void)
{
    g_autoptr(Report) report = report_of(SEEDS "picl-old.trf");
    assert_pairs(report, "0>1 1 64, 1>0 1 8");
    assert_states(report, 0, 10e-6, 0);
    assert_states(report, 1, 0, 110e-6);

    write_file("verbose.trf", "trace_start clock 0 0 node -32768 event 3 compstats 3 commstats 0\n"
                              "recv_blocking clock 0 20 node 1 type 5\n"
                              "compstats clock 0 100 node -32768 busy 0 100 idle 0 0\n"
                              "send clock 0 100 node -32768 to 1 type 5 lth 64\n"
                              "compstats clock 0 110 node -32768 busy 0 100 idle 0 10\n"
                              "recv_waking clock 0 130 node 1 from -32768 type 5 lth 64\n");
    g_autoptr(Report) verbose = report_of("verbose.trf");
    assert_pairs(verbose, "-32768>1 1 64");
    assert_all_matched(verbose);
    assert_states(verbose, 0, 10e-6, 0);
    assert_states(verbose, 1, 0, 110e-6);
}

static void test_new_picl(void)
{
    g_autoptr(Report) report = report_of(SEEDS "picl-new.trf");
    assert_pairs(report, "0>1 1 64");
    report_assert_no_warnings(report);
    assert_states(report, 0, 0.003, 0.04);
    assert_states(report, 1, 0.012, 0.08);
}

static void test_files_as_people_save_them_read_the_same(void)
{
    static const char *const changes[] = {
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "sed G",
        "sed 's/ /\\t /g; s/\\t \\([a-z]\\)/ \\1/g'",
        "sed '1s/^/\\xef\\xbb\\xbf/'",
        "sed '1i Run of Tuesday'",
        "head -c -1",
        "tr a-z A-Z",
    };
    static const char *const names[] = {"picl-old.trf", "picl-new.trf", "paragraph.sddf"};

    for (gsize n = 0; n < G_N_ELEMENTS(names); n++) {
        shell_ok("cprof --view utilization --format csv " SEEDS "%s > clean", names[n]);
        for (gsize c = 0; c < G_N_ELEMENTS(changes); c++)
            shell_ok("%s < " SEEDS
                     "%s > saved && cprof --view utilization --format csv saved 2>&1 | cmp - clean",
                     changes[c], names[n]);
    }
}

static void test_damage_is_told_with_file_line_and_cause(void)
{
    static const struct {
        const char *name;
        const char *change;
        const char *message;
    } cases[] = {
        {"picl-new.trf", "9s/64/6x/", "bad:9: a value is not a whole number"},
        {"picl-new.trf", "9s/ 1$//", "bad:9: the record has fewer values than it says"},
        {"picl-new.trf", "9s/0.100/1e15/", "bad:9: the record's time is out of range"},
        {"picl-new.trf", "9s/.*/4 0 100 0 1 5 64/", "bad:9: the old and the new format"},
        {"picl-old.trf", "7s/ 64//", "bad:7: the record has too few values"},
        {"paragraph.sddf", "$s/1.0,/1.0/", "bad:73: expected ',', but found '1'"},
        {"paragraph.sddf", "$s/, 1 / /", "bad:73: the record ends before its field \"node\""},
        {"paragraph.sddf", "$s/, 1 /, 1, 2 /", "bad:73: the record has more values"},
        {"paragraph.sddf", "$s/stop/halt/", "bad:73: no descriptor named \"monitor halt\""},
        {"paragraph.sddf", "$s/stop\"/stop/", "bad:73: a text has no closing quote"},
        {"paragraph.sddf", "s/dest node/target/",
         "bad:67: the descriptor \"nx send\" lacks the field"},
        {"paragraph.sddf", "4s/;//", "bad:5: expected ';', but found 'int'"},
        {"paragraph.sddf", "1s/A/B/", "bad: this is binary SDDF"},
        {"xpvm.sddf", "s/\\[2\\] { 262145/[9999999999] { 262145/",
         "is given as 9999999999, but is 2"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome =
            shell("sed '%s' " SEEDS "%s > bad && cprof bad", cases[i].change, cases[i].name);
        assert_contains(outcome->errors, cases[i].message);
    }
}

static void test_a_file_that_is_cut_off_loads_up_to_the_cut(void)
{
    shell_ok("head -c -250 " SEEDS "xpvm.sddf > cut.sddf; head -n 11 " SEEDS
             "picl-old.trf | head -c -5 > cut.trf");

    g_autoptr(Report) sddf = report_of("cut.sddf");
    assert_pairs(sddf, "262145>262146 2 120");
    assert_contains(report_warning(sddf, "cut-off"), "cut.sddf:");
    assert_contains(row_text(report_finding(sddf, "unfinished"), "text"), "pvm_precv");

    g_autoptr(Report) picl = report_of("cut.trf");
    assert_pairs(picl, "0>1 1 64");
    assert_contains(report_warning(picl, "cut-off"), "cut.trf:11:");
    assert_contains(report_warning(picl, "unmatched-sends"), "1 message was sent");
}

static void test_written_sddf_is_pure_and_reads_back_the_same(void)
{
    write_random_trace("random.trf", 1, 3, (double[]){0, 0, 0}, (double[]){1, 1, 1});
    shell_ok("sed 's/master/a \\\\\"b\\\\\" \\\\\\\\ c/' " SEEDS "xpvm.sddf > quotes.sddf");
    const char *const inputs[] = {"quotes.sddf", SEEDS "paragraph.sddf", SEEDS "picl-old.trf",
                                  SEEDS "picl-new.trf", "random.trf"};

    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
        assert_reads_back_the_same(inputs[i]);
        shell_ok("[[ $(head -n 1 once.sddf) == SDDFA ]] &&"
                 " awk '/^#/ && records {exit 1} /^\".*;;$/ {records++}' once.sddf &&"
                 " sed -n 's/^\"[a-z ]*\" { \\([0-9.]*\\),.*/\\1/p' once.sddf | sort -gc");
    }

    g_autofree char *table = shell_output("cprof --view utilization quotes.sddf");
    assert_contains(table, "a \"b\" \\ c 262145");
}

/* Sizes count up, so that a send which is paired with another's receive would show. */
static void test_a_time_range_is_written_with_whole_messages(void)
{
    write_random_trace("random.trf", 2, 3, (double[]){0, 0, 0}, (double[]){1, 1, 1});
    shell_ok("cprof --format sddf --time 0.05:0.1 random.trf > part.sddf &&"
             " list() { cprof --view spacetime --format csv $1 | cut -d, -f1-6 | sort; } &&"
             " [[ $(list part.sddf | wc -l) -gt 50 && -z $(comm -23 <(list part.sddf) <(list "
             "random.trf)) ]]");

    g_autoptr(Report) report = report_of("part.sddf");
    report_assert_no_warnings(report);
    g_assert_cmpfloat(report_trace_number(report, "messages"), <, 200);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/readers/known-values", test_other_programs_files_give_their_known_values);
    test_add("/readers/pvm", test_pvm_names_tasks_and_counts_calls);
    test_add("/readers/no-events", test_sddf_without_events_is_parsed_and_refused);
    test_add("/readers/xpvm", test_xpvm);
    test_add("/readers/pvm-daemon", test_a_pvm_daemon_keeps_its_id);
    test_add("/readers/paragraph", test_paragraph_vocabulary);
    test_add("/readers/old-picl", test_old_picl);
    test_add("/readers/new-picl", test_new_picl);
    test_add("/readers/as-saved", test_files_as_people_save_them_read_the_same);
    test_add("/readers/damage", test_damage_is_told_with_file_line_and_cause);
    test_add("/readers/cut-off", test_a_file_that_is_cut_off_loads_up_to_the_cut);
    test_add("/readers/written", test_written_sddf_is_pure_and_reads_back_the_same);
    test_add("/readers/written-range", test_a_time_range_is_written_with_whole_messages);
    return g_test_run();
}
