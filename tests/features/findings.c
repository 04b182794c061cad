/* The order of the findings, and the names in their sentences. */

#include "features/registry.h"
#include "features/summary/summary.h"
#include "model/abbreviation.h"
#include "query/script_name.h"
#include "support/json_report.h"
#include "support/made_up.h"

/* After a little work, one thread spins at the barrier for ten times as long. */
static const char spinner[] =
    "#include <omp.h>\n"
    "#include <time.h>\n"
    "#include <unistd.h>\n"
    "static double used(void) { return (double)clock() / CLOCKS_PER_SEC; }\n"
    "__attribute__((noinline)) void work(void)\n"
    "{ while (used() < 0.1) for (volatile int i = 0; i < 1000000; i++); }\n"
    "int main(void) {\n"
    "    work();\n"
    "#pragma omp parallel num_threads(2)\n"
    "    while (omp_get_thread_num() == 0 && used() < 1.1) usleep(20000);\n"
    "}\n";

static void assert_before(const char *text, const char *first, const char *second)
{
    assert_contains(text, first);
    assert_contains(strstr(text, first), second);
}

static void test_much_waiting_ranks_above_a_small_hot_spot(void)
{
    if (g_get_num_processors() < 2) {
        g_test_skip("OpenMP does not spin on one core");
        return;
    }
    write_file("spinner.c", spinner);
    shell_ok("gcc -O2 -g -fopenmp spinner.c && OMP_WAIT_POLICY=active vmon -o run ./a.out &&"
             " cprof --export report.pdf run");

    g_autoptr(Report) report = report_of("run");
    JsonObject *hot_spot = report_find(report, "findings", "kind", "hotspot");
    JsonObject *waiting = report_find(report, "findings", "kind", "waiting");
    g_assert_cmpfloat(row_number(waiting, "seconds"), >, 2 * row_number(hot_spot, "seconds"));

    g_autofree char *summary = shell_output("cprof run");
    g_autofree char *page = shell_output("pdftotext -l 1 report.pdf -");
    assert_before(summary, "Threads spend", "work takes");
    assert_before(page, "Threads spend", "work takes");
}

static guint rank_of(Report *report, const char *kind)
{
    JsonObject *finding = report_find(report, "findings", "kind", kind);
    g_assert_nonnull(finding);

    guint rank = 0;
    while (report_row(report, "findings", rank) != finding)
        rank++;
    return rank;
}

static Report *record_regions(int count, int first_steps, int other_steps)
{
    write_file("regions.c", "#include <omp.h>\n"
                            "int main(void) {\n"
                            "    for (int entry = 0; entry < COUNT; entry++) {\n"
                            "#pragma omp parallel num_threads(4)\n"
                            "        for (volatile int i = omp_get_thread_num() ? OTHERS : FIRST;\n"
                            "             i > 0; i--);\n"
                            "    }\n"
                            "}\n");
    shell_ok("gcc -O2 -g -fopenmp -DCOUNT=%d -DFIRST=%d -DOTHERS=%d regions.c &&"
             " OMP_WAIT_POLICY=passive vmon -o run ./a.out",
             count, first_steps, other_steps);
    return report_of("run");
}

static void test_an_imbalance_comes_before_its_waits(void)
{
    g_autoptr(Report) report = record_regions(4, 200000000, 1000);
    g_assert_cmpuint(rank_of(report, "imbalance"), <, rank_of(report, "waiting"));
    assert_contains(row_text(report_find(report, "findings", "kind", "waiting"), "advice"),
                    "Uneven shares");
}

static void test_short_regions_are_named(void)
{
    g_autoptr(Report) report = record_regions(30000, 10, 10);
    assert_contains(row_text(report_find(report, "findings", "kind", "waiting"), "advice"),
                    "very short regions");
}

/* Each block is the whole of the peak, and so is recorded whatever that costs. */
static void test_the_collectors_time_is_its_callers(void)
{
    write_file("blocks.c", "#include <stdlib.h>\n"
                           "#include <time.h>\n"
                           "void *volatile block;\n"
                           "__attribute__((noinline)) void churn(void) {\n"
                           "    for (int i = 0; i < 10000; i++) free(block = malloc(2 << 20));\n"
                           "}\n"
                           "int main(void) { while (clock() < CLOCKS_PER_SEC / 2) churn(); }\n");
    shell_ok("gcc -O2 -g blocks.c && env -u MALLOC_PERTURB_ vmon -o run ./a.out");

    g_autoptr(Report) recorded = report_of("--show-runtime run");
    double overhead = report_module_self(recorded, "libvmon");
    g_assert_cmpfloat(overhead, >, 0.3 * report_sampled_seconds(recorded));

    g_autoptr(Report) report = report_of("run");
    g_assert_cmpfloat(report_module_self(report, "libvmon"), ==, 0);
    g_assert_cmpfloat(report_self(report, "churn"), >, 0.9 * overhead);
    assert_near(report_sampled_seconds(report), report_sampled_seconds(recorded), 1e-9);

    g_autofree char *text = shell_output("cprof run");
    assert_contains(text, "while VProf was recording");
    g_assert_null(strstr(text, "churn takes"));
}

static void test_the_overview_lists_no_cold_routines(void)
{
    g_autofree char *text = shell_output("vmon -o run shares 0.1 && cprof run |"
                                         " sed -n '/^Hottest routines/,/^$/p'");
    assert_contains(text, "heavy");
    g_assert_null(strstr(text, " 0 s "));
}

static void assert_script(const char *executable, const char *command, const char *expected)
{
    g_autofree char *name =
        script_name_of(&(Process){.executable = executable, .command = command});
    g_assert_cmpstr(name, ==, expected);
}

static void test_a_script_is_found_in_the_command(void)
{
    const char *python = "/usr/bin/python3.11";
    assert_script(python, "python3 work/fit.py data.py", "fit.py");
    assert_script(python, "python3 -u -W ignore -Xdev fit.py", "fit.py");
    assert_script(python, "python3 -um package.tool input", "package.tool");
    assert_script(python, "python3 /opt/bin/tool input", "tool");
    assert_script(python, "python3 my work/fit.py", NULL);
    assert_script(python, "python3 -c import fit.py", NULL);
    assert_script(python, "python3 - fit.py", NULL);
    assert_script(python, "python3 -m", NULL);
    assert_script(python, "python3", NULL);
    assert_script(python, "", NULL);
    assert_script("/usr/bin/wc", "wc fit.py", NULL);
}

static double steady(double time)
{
    return 10 * MIB;
}

static double growing(double time)
{
    return 10 * MIB * (1 + time);
}

static double growing_fast(double time)
{
    return 3 * growing(time);
}

/* It lasts five seconds, and computes for the given share of them. */
static void add_process(Profile *profile, guint32 pid, double busy, double (*bytes_at)(double))
{
    Process *process = made_up_process(profile, pid);
    made_up_samples(profile, process, "main;relax", (guint)(500 * busy), 1);
    made_up_memory(process, 5, bytes_at);
    for (guint i = 0; i < process->readings->len; i++) {
        Reading *reading = &g_array_index(process->readings, Reading, i);
        reading->values[GAUGE_USER_TIME] = busy * reading->time;
    }
    process_note_usage(process, 5 * busy, 0, bytes_at(5));
}

static void assert_kinds(double busy, double (*bytes_at)(double), const char *expected)
{
    g_autoptr(Profile) profile = made_up_profile();
    add_process(profile, 1, busy, bytes_at);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    g_autoptr(GString) kinds = g_string_new(NULL);
    for (guint i = 0; i < query_findings(query)->len; i++)
        g_string_append_printf(kinds, i > 0 ? " %s" : "%s",
                               finding_at(query_findings(query), i)->kind);
    g_assert_cmpstr(kinds->str, ==, expected);
}

static void test_a_hot_spot_counts_for_the_time_that_is_busy(void)
{
    assert_kinds(0.3, steady, "wait-bound hotspot");
    assert_kinds(1, growing, "hotspot leak");
    assert_kinds(0.3, growing, "wait-bound hotspot leak");
    assert_kinds(0.04, growing, "wait-bound leak hotspot");
}

static void test_many_leaks_leave_room_for_the_rest(void)
{
    g_autoptr(Profile) profile = made_up_profile();
    for (guint32 pid = 1; pid <= 20; pid++)
        add_process(profile, pid, 0.002, pid == 17 ? growing_fast : growing);
    g_autoptr(Query) query = made_up_query(profile, NULL);

    g_autoptr(GPtrArray) foremost = findings_foremost(query);
    g_autofree char *rest = findings_describe_rest(query, foremost);
    g_assert_cmpuint(foremost->len, ==, 6);
    assert_contains(((Finding *)foremost->pdata[1])->text, "(pid 17) seems to leak");
    g_assert_cmpstr(((Finding *)foremost->pdata[5])->kind, ==, "hotspot");
    g_assert_cmpstr(rest, ==, "and 16 more findings");
}

static void assert_forms(const char *name, const char *expected)
{
    g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func(g_free);
    for (char *form = abbreviate_once(name); form != NULL; form = abbreviate_once(form))
        g_ptr_array_add(forms, form);
    g_ptr_array_add(forms, NULL);

    g_autofree char *all = g_strjoinv(" | ", (char **)forms->pdata);
    g_assert_cmpstr(all, ==, expected);
}

static void test_names_lose_their_own_part_last(void)
{
    assert_forms("mesh::fine::Grid<std::pair<int, long> >::step(std::vector<int>&) const",
                 "mesh::fine::Grid<…>::step(std::vector<…>&) const | "
                 "mesh::fine::Grid<…>::step(…) const | …::Grid<…>::step(…) const | "
                 "…::step(…) const | step const");
    assert_forms("std::operator<< <char>(Stream&)",
                 "std::operator<< <…>(Stream&) | std::operator<< <…>(…) | std::operator<< ");
    assert_forms("operator+<a::b>()", "operator+<…>() | operator+()");
    assert_forms("operator==<int>()", "operator==<…>() | operator==()");
    assert_forms("shapes::Circle::operator()(int)",
                 "shapes::Circle::operator()(…) | …::Circle::operator()(…) | Circle::operator()");
    assert_forms("(anonymous namespace)::spin()", "…::spin() | spin()");
    assert_forms("cool (heat.c:83)", "");
    assert_forms("<not attributed>", "");
    assert_forms("never<closed", "");

    g_autofree char *fitting = abbreviate_to("solver::Kernel<12, double>::apply(int)", 30);
    g_assert_cmpstr(fitting, ==, "solver::Kernel<…>::apply(int)");
}

/* Whatever the text, the forms come to an end, and stay valid. */
static void test_any_text_is_abbreviated(void)
{
    static const char *const pieces[] = {"<", ">", "(", ")", "::", "operator", " ", "a", "…", "{"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 14); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);

        g_autofree char *form = abbreviate_to(text->str, 4);
        g_assert_true(g_utf8_validate(form, -1, NULL));
        g_assert_cmpint(g_utf8_strlen(form, -1), <=, 4);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/findings/waiting", test_much_waiting_ranks_above_a_small_hot_spot);
    test_add("/findings/imbalance-first", test_an_imbalance_comes_before_its_waits);
    test_add("/findings/short-regions", test_short_regions_are_named);
    test_add("/findings/overhead", test_the_collectors_time_is_its_callers);
    test_add("/findings/cold-routines", test_the_overview_lists_no_cold_routines);
    test_add("/findings/script-name", test_a_script_is_found_in_the_command);
    test_add("/findings/busy-time", test_a_hot_spot_counts_for_the_time_that_is_busy);
    test_add("/findings/many-leaks", test_many_leaks_leave_room_for_the_rest);
    test_add("/findings/names", test_names_lose_their_own_part_last);
    test_add("/findings/any-name", test_any_text_is_abbreviated);
    return g_test_run();
}
