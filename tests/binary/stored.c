/* A run outlives its build: its names, lines and hot sources are stored with it. */

#include "support/json_report.h"

#define COPY_SOURCES "cp \"$VPROF_SOURCE\"/tests/programs/{shares.c,work.h} ."
#define REPORTS "{ cprof --format json %s && cprof -e %s && cprof --view hits %s; }"

static void build(const char *flags)
{
    shell_ok(COPY_SOURCES " && gcc -O2 -g %s -o program shares.c", flags);
}

static char *reports_of(const char *run)
{
    return shell_output(REPORTS " 2>&1", run, run, run);
}

static void check_unchanged_after(const char *flags, const char *command)
{
    build(flags);
    shell_ok("vmon -o run ./program 0.2 && mv run/vmon.names names");
    g_autofree char *from_the_program = reports_of("run");
    assert_contains(from_the_program, "The hot line");

    shell_ok("mv names run/vmon.names && mv run moved && %s", command);
    g_autofree char *from_the_run = reports_of("moved");
    g_assert_cmpstr(from_the_run, ==, from_the_program);
    shell_ok("cprof --store-names moved/vmon.out");
    g_autofree char *stored_again = reports_of("moved/vmon.out");
    g_assert_cmpstr(stored_again, ==, from_the_program);
}

static void test_build_deleted(void)
{
    check_unchanged_after("", "rm program shares.c work.h");
}

static void test_function_added(void)
{
    check_unchanged_after("-Wl,--build-id=none", "sed -i '1i int added(int x) { return x * x; }\\n'"
                                                 " shares.c && gcc -O2 -g -o program shares.c");
}

static void test_program_stripped(void)
{
    check_unchanged_after("", "strip program");
}

static void test_stored_later(void)
{
    build("");
    shell_ok(
        "vmon --no-names -o run ./program 0.2 && test ! -e run/vmon.names &&"
        " mkdir old && mv program shares.c old && cprof --store-names -d old old/program run &&"
        " rm -r old && cprof -e run | grep -E '%%.*The hot line'");
}

static void test_debug_file_that_comes_later_is_used(void)
{
    build("");
    shell_ok("cp program whole && strip program && vmon -o run ./program 0.2 && cp whole program");
    g_autoptr(Report) report = report_of("run");
    g_assert_cmpstr(row_text(report_row(report, "lines", 0), "function"), ==, "heavy");
}

static void test_source_edited_before_the_run_stays_flagged(void)
{
    build("");
    shell_ok("touch -d '1 hour ago' program && vmon -o run ./program 0.1 && rm shares.c &&"
             " cprof -e run | grep 'has changed'");
}

/* Rank 0 waits for rank 1 to start, and ends long before it. */
static void test_last_rank_stores_for_all(void)
{
    build("");
    shell_ok("export PMI_JOBID=1;"
             " PMI_RANK=1 vmon -o run sh -c 'touch started; until test -e ended; do sleep 0.02;"
             " done; exec ./program 0.2' & "
             " PMI_RANK=0 vmon -o run sh -c 'until test -e started; do sleep 0.02; done' &&"
             " test ! -e run/vmon.names; status=$?; touch ended; wait; rm program; exit $status");
    g_autoptr(Report) report = report_of("run");
    assert_near(report_self(report, "heavy"), 0.15, 0.05);
    g_assert_null(report_find(report, "warnings", "kind", "missing-module"));
    shell_ok("test -z \"$(find run -name '.vmon-ranks*')\"");
}

static void test_earlier_run_keeps_its_names(void)
{
    build("");
    shell_ok("vmon -o run ./program 0.1 && rm program && vmon -o run true &&"
             " cprof run/earlier-1 | grep heavy");
}

static void test_names_of_an_earlier_build_lend_no_sources(void)
{
    build("");
    shell_ok("vmon -o old ./program 0.1 && sed -i '1i /* A new line. */' shares.c &&"
             " gcc -O2 -g -o program shares.c && vmon --no-names -o run ./program 0.1 &&"
             " cp old/vmon.names run && cprof -e run | grep -E '^ +8 .*%%.*The hot line'");
}

static void test_damaged_names_fall_back_on_the_program(void)
{
    build("");
    shell_ok("vmon -o run ./program 0.2 && truncate -s 200 run/vmon.names");
    g_autoptr(Report) report = report_of("run");
    assert_contains(row_text(report_find(report, "warnings", "kind", "cut-off"), "text"), "names");
    assert_near(report_self(report, "heavy"), 0.15, 0.05);
}

static void test_changed_name_is_noticed(void)
{
    build("");
    shell_ok("vmon -o run ./program 0.2 && LC_ALL=C sed -i 's/heavy/heave/' run/vmon.names");
    g_autoptr(Report) report = report_of("run");
    assert_contains(row_text(report_find(report, "warnings", "kind", "damaged"), "text"), "names");
    g_assert_cmpfloat(report_self(report, "heavy"), >, 0);
    g_assert_cmpfloat(report_self(report, "heave"), ==, 0);
}

static void test_version_2(void)
{
    g_autoptr(Report) report = report_of("\"$VPROF_SOURCE\"/tests/data/names-2");
    g_assert_cmpstr(row_text(report_row(report, "lines", 0), "function"), ==, "heavy");
    report_assert_no_warnings(report);
}

static void test_planted_link_is_not_followed(void)
{
    shell_ok(
        "vmon --no-names -o run true && echo mine > victim && ln -s ../victim run/vmon.names &&"
        " cprof --store-names run && test \"$(< victim)\" = mine && test ! -L run/vmon.names");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/stored/build-deleted", test_build_deleted);
    test_add("/stored/function-added", test_function_added);
    test_add("/stored/program-stripped", test_program_stripped);
    test_add("/stored/later", test_stored_later);
    test_add("/stored/debug-file-later", test_debug_file_that_comes_later_is_used);
    test_add("/stored/edited-before", test_source_edited_before_the_run_stays_flagged);
    test_add("/stored/last-rank", test_last_rank_stores_for_all);
    test_add("/stored/earlier-run", test_earlier_run_keeps_its_names);
    test_add("/stored/earlier-build", test_names_of_an_earlier_build_lend_no_sources);
    test_add("/stored/damaged", test_damaged_names_fall_back_on_the_program);
    test_add("/stored/changed-name", test_changed_name_is_noticed);
    test_add("/stored/version-2", test_version_2);
    test_add("/stored/planted-link", test_planted_link_is_not_followed);
    return g_test_run();
}
