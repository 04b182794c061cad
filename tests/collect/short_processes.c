/* The short processes of a run that has many share one file, and lose nothing by it. */

#include "support/json_report.h"

/* Enough for the sharing to begin. */
#define MANY "for i in {1..20}; do /bin/true; done; "

static guint count_processes(Report *report, const char *command)
{
    guint count = 0;
    for (guint i = 0; i < report_count(report, "processes"); i++)
        count += strcmp(row_text(report_row(report, "processes", i), "command"), command) == 0;
    return count;
}

static guint count_files(const char *pattern)
{
    g_autofree char *names = shell_output("find run -name '%s'", pattern);
    return count_lines(names);
}

static void assert_no_loss(Report *report)
{
    static const char *const kinds[] = {"damaged", "cut-off", "unusable-input", "unprofiled",
                                        "missing-samples"};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_assert_null(report_find(report, "warnings", "kind", kinds[i]));
}

static void test_few_processes_have_their_own_files(void)
{
    shell_ok("vmon -o run bash -c 'for i in {1..10}; do /bin/true; done'");
    g_assert_cmpuint(count_files("*.short"), ==, 0);
    g_assert_cmpuint(count_files("procmon_*"), ==, 11);
}

static void assert_has_every_process(const char *path)
{
    g_autoptr(Report) report = report_of(path);
    g_assert_cmpuint(count_processes(report, "/bin/echo hello"), ==, 400);
    assert_no_loss(report);

    for (guint i = 0; i < report_count(report, "processes"); i++) {
        JsonObject *process = report_row(report, "processes", i);
        g_assert_true(json_object_get_boolean_member(process, "complete"));
        g_assert_cmpfloat(row_number(process, "peak_rss_bytes"), >, 0);
    }
}

static void test_many_at_once(void)
{
    shell_ok("vmon -o run bash -c 'for job in {1..4}; do"
             " for i in {1..100}; do /bin/echo hello; done & done; wait'");
    g_assert_cmpuint(count_files("*.short"), ==, 1);

    /* On a crowded machine some live long enough to get their own. */
    g_assert_cmpuint(count_files("procmon_*"), <, 200);
    assert_has_every_process("run");
    assert_has_every_process("run/vmon.out*");

    shell_ok("cprof-merge -o merged.vmon run");
    assert_has_every_process("merged.vmon");
}

static void test_samples_are_kept(void)
{
    g_autoptr(Report) report =
        report_of_recording("bash -c '" MANY "for i in {1..40}; do shares 0.02; done'");
    assert_near(report_total(report, "heavy") / work_seconds("heavy"), 1, 0.25);
}

static void test_lasting_process_takes_its_past_along(void)
{
    g_autoptr(Report) report =
        report_of_recording("bash -c '" MANY "(while [ ! -e done ]; do /bin/true; done) &"
                            " env A=1 shares 0.4; touch done; wait'");
    assert_near(report_total(report, "heavy"), work_seconds("heavy"), 0.05);
    assert_no_loss(report);

    /* Its files hold all three programs, and need no other. */
    double pid = row_number(report_find(report, "processes", "command", "shares 0.4"), "pid");
    g_autofree char *programs =
        shell_output("grep '^# executable\\|^time_s' run/procmon_*_%.0f.txt | cut -f 1 |"
                     " sed 's,.*/,,'",
                     pid);
    g_assert_cmpstr(programs, ==, "bash\ntime_s\nenv\nshares\n");

    g_autofree char *own = g_strdup_printf("run/vmon.out.*.%.0f", pid);
    g_autoptr(Report) alone = report_of(own);
    g_assert_cmpfloat(report_total(alone, "heavy"), ==, report_total(report, "heavy"));
    assert_no_loss(alone);
}

static void test_rank_gets_its_file(void)
{
    shell_ok("vmon -o run bash -c '" MANY "PMI_RANK=3 /bin/echo hello; :'");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(count_processes(report, "/bin/echo hello"), ==, 1);
    assert_no_loss(report);
    shell_ok("cprof run/vmon.out.3");
}

static void test_crash_is_known(void)
{
    write_file("crash.c", "#include <stdlib.h>\nint main(void) { abort(); }\n");
    shell_ok("gcc crash.c -o crash && ulimit -c 0 && vmon -o run bash -c '" MANY "./crash; :'");
    g_autoptr(Report) report = report_of("run");
    JsonObject *process = report_find(report, "processes", "command", "./crash");
    g_assert_false(json_object_get_boolean_member(process, "complete"));
    g_assert_cmpfloat(row_number(process, "signal"), ==, SIGABRT);
}

static void test_limit_on_file_sizes(void)
{
    g_autoptr(Outcome) outcome =
        shell("vmon -o run bash -c '" MANY MANY MANY "(ulimit -f 20; /bin/echo hello);"
              " ulimit -f 100; /bin/echo hello; :' > /dev/null");
    g_assert_null(strstr(outcome->errors, "cannot write"));

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(count_processes(report, "/bin/echo hello"), ==, 2);
    assert_no_loss(report);
}

static void test_damage_costs_only_its_entry(void)
{
    shell_ok("vmon -o run bash -c '" MANY MANY MANY "/bin/echo hello; :' &&"
             " printf junk | dd of=$(echo run/*.short) bs=1 seek=60 conv=notrunc");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(count_processes(report, "/bin/echo hello"), ==, 1);
    g_assert_cmpuint(count_processes(report, "/bin/true"), >=, 59);
    g_assert_nonnull(report_find(report, "warnings", "kind", "damaged"));
}

static void test_next_run_moves_it_aside(void)
{
    shell_ok("vmon -o run bash -c '" MANY MANY "' && vmon -o run true && ls run/earlier-1/*.short");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpuint(report_count(report, "processes"), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/short/few", test_few_processes_have_their_own_files);
    test_add("/short/many", test_many_at_once);
    test_add("/short/samples", test_samples_are_kept);
    test_add("/short/lasting", test_lasting_process_takes_its_past_along);
    test_add("/short/rank", test_rank_gets_its_file);
    test_add("/short/crash", test_crash_is_known);
    test_add("/short/size-limit", test_limit_on_file_sizes);
    test_add("/short/damage", test_damage_costs_only_its_entry);
    test_add("/short/next-run", test_next_run_moves_it_aside);
    return g_test_run();
}
