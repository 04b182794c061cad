/* Names that are huge or full of markup, paths with spaces and accents, and many processes. */

#include "binary/demangle.h"
#include "load/load.h"
#include "support/json_report.h"

#define WITH_WORK "-I\"$VPROF_SOURCE\"/tests/programs"

/* Two instances, whose names differ in one character in the middle of 100 KB. */
static void write_huge_templates(void)
{
    g_autofree char *letters = g_strnfill(50000, 'x');
    g_autofree char *source = g_strdup_printf(
        "#include \"work.h\"\nstruct Left%s; struct Right%s;\n"
        "template <typename, int N, typename> NOINLINE void hot() { WORK_FOR(0.05 * N); }\n"
        "int main() { hot<Left%s, 1, Right%s>(); hot<Left%s, 3, Right%s>(); KEEP_FRAME(); }\n",
        letters, letters, letters, letters, letters, letters);
    write_file("huge.cpp", source);
}

static void test_huge_template_names(void)
{
    write_huge_templates();
    shell_ok("g++ -O2 -g " WITH_WORK " -o huge huge.cpp && ulimit -s hard && vmon -o run ./huge");
    g_autoptr(Report) report = report_of("run");

    for (guint i = 0; i < 2; i++) {
        const char *name = row_text(report_row(report, "functions", i), "name");
        g_assert_true(g_str_has_prefix(name, "hot<Leftxxx"));
        g_assert_nonnull(strstr(name, i == 0 ? "x, 3, Right" : "x, 1, Right"));
    }
    g_autofree char *summary = shell_output("cprof --format text --export report.pdf run");
    g_assert_cmpuint(strlen(summary), <, 10000);
}

/* Each pair<T, T> refers back to the one before, and doubles the name. */
static void test_name_that_would_never_end(void)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    g_autoptr(GString) symbol = g_string_new("_Z1fSt4pairIiiE");
    for (const char *digit = digits; *digit != '\0'; digit++)
        g_string_append_printf(symbol, "S_IS%c_S%c_E", *digit, *digit);

    g_autofree char *name = demangle(symbol->str, FALSE);
    g_assert_cmpstr(name, ==, symbol->str);

    g_string_truncate(symbol, strlen("_Z1fSt4pairIiiES_IS0_S0_E"));
    g_autofree char *short_name = demangle(symbol->str, FALSE);
    assert_contains(short_name, "std::pair<std::pair<int, int>, std::pair<int, int> >");
}

/* The longest symbol that is demangled, nested as deeply as it can be. */
static void test_deepest_symbol_fits_the_stack(void)
{
    g_autofree char *pointers = g_strnfill(DEMANGLE_LONGEST_SYMBOL - strlen("_Z1fi"), 'P');
    g_autofree char *source =
        g_strdup_printf("#include \"work.h\"\nvoid f(void) __asm__(\"_Z1f%si\");\n"
                        "NOINLINE void f(void) { WORK_FOR(0.05); }\nint main(void) { f(); }\n",
                        pointers);
    write_file("deep.c", source);
    shell_ok("gcc -O2 " WITH_WORK " -o deep deep.c && vmon --no-names -o run ./deep &&"
             " ulimit -s 1024 && cprof -r run | grep -E ' (_Z1fPPP|f\\(int)' &&"
             " cprof --view source run > listing");
}

static void record_awkward_names(void)
{
    write_file("source", "#include \"work.h\"\n"
                         "void f(void) __asm__(\"\\\"=<b>&'x;\\xff\\\"\");\n"
                         "NOINLINE void f(void) { WORK_FOR(0.1); } /* </td><script> */\n"
                         "int main(void) { f(); KEEP_FRAME(); }\n");
    shell_ok("d=$'a\\xf1o <i> \"\\\\ #1%%'; mkdir \"$d\" && mv source \"$d/é &.c\" && cd \"$d\" &&"
             " gcc -O2 -g " WITH_WORK " -o 'my prög' 'é &.c' && gcc -O2 -g0 " WITH_WORK
             " -o plain *.c &&"
             " vmon -o '../r ün' sh -c '\"./my prög\" \"<&>\"; ./plain'");
}

static void test_awkward_names_stay_text(void)
{
    record_awkward_names();
    g_autoptr(Report) report = report_of("'r ün'");
    assert_near(report_self(report, "=<b>&'x;\xef\xbf\xbd"), 0.1, 0.05);
    assert_contains(row_text(report_row(report, "lines", 0), "file"), "o <i> \"\\ #1%/é &.c");
    g_assert_cmpuint(report_count(report, "warnings"), ==, 1);
    assert_contains(row_text(report_row(report, "warnings", 0), "text"), "plain has no debug");

    shell_ok("rm -r a*o*; for locale in C C.UTF-8; do export LC_ALL=$locale;"
             " cprof -e 'r ün' > text && iconv -f utf8 -t utf8 text && grep '<script>' text &&"
             " cprof --format folded 'r ün' | grep \"main;=<b>&'x:\" &&"
             " cprof --format csv 'r ün' | grep \"^\\\"'=<b>\" &&"
             " cprof --format callgrind 'r ün' | iconv -f utf8 -t utf8 || exit; done");
    shell_ok("cprof -H web 'r ün' && cd web && ! grep -E '<(b|i|script)>' * &&"
             " grep -q '&lt;script&gt;' *.c.html && cat * | iconv -f utf8 -t utf8 &&"
             " grep -F '%%231%%25_%%C3%%A9%%20%%26.c.html#3' linesummary.html");
}

static void test_header_loop_and_both_call_sites_carry_cost(void)
{
    write_file("loop.h", "#include \"work.h\"\nstatic inline __attribute__((always_inline))\n"
                         "void loop(double seconds) { WORK_FOR(seconds); }\n");
    write_file("callers.c", "#include \"loop.h\"\n"
                            "NOINLINE void once(void) { loop(0.1); }\n"
                            "NOINLINE void twice(void) { loop(0.2); }\n"
                            "int main(void) { once(); twice(); KEEP_FRAME(); }\n");
    shell_ok("gcc -O3 -g " WITH_WORK " -o callers callers.c");
    g_autoptr(Report) report = report_of_recording("./callers");
    assert_worked(row_number(report_find(report, "lines", "file", "loop.h"), "self"), 0.3, 0.06);

    g_autofree char *calls =
        shell_output("cprof --format callgrind run > profile &&"
                     " callgrind_annotate profile callers.c | grep -B1 '=> .*:loop '");
    assert_contains(calls, "void once(void)");
    assert_contains(calls, "void twice(void)");
}

typedef struct {
    GCancellable *cancellable;
    guint readings_of_program;
    guint reports_until_cancel;
} Watcher;

static void watch(double fraction, const char *activity, gpointer data)
{
    Watcher *watcher = data;
    watcher->readings_of_program += strcmp(activity, "Reading the symbols of shares") == 0;
    if (--watcher->reports_until_cancel == 0)
        g_cancellable_cancel(watcher->cancellable);
}

static void test_shared_program_is_read_once_and_can_be_cancelled(void)
{
    shell_ok("vmon --no-names -o run sh -c 'for i in $(seq 20); do shares 0.012; done'");
    const char *paths[] = {"run", NULL};
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Watcher watcher = {cancellable, .reports_until_cancel = G_MAXUINT};
    Progress progress = {cancellable, watch, &watcher};

    g_autoptr(Profile) profile = load_profile(paths, &progress, NULL);
    g_assert_cmpuint(profile->processes->len, >, 20);
    g_assert_cmpuint(watcher.readings_of_program, ==, 1);

    guint reports = G_MAXUINT - watcher.reports_until_cancel;
    const guint moments[] = {1, reports / 4, reports / 2, reports - 1, reports};
    for (gsize i = 0; i < G_N_ELEMENTS(moments); i++) {
        g_autoptr(GError) error = NULL;
        g_cancellable_reset(cancellable);
        watcher.reports_until_cancel = moments[i];
        g_assert_null(load_profile(paths, &progress, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        g_assert_cmpuint(watcher.reports_until_cancel, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/hazards/huge-templates", test_huge_template_names);
    test_add("/hazards/endless-name", test_name_that_would_never_end);
    test_add("/hazards/deepest-symbol", test_deepest_symbol_fits_the_stack);
    test_add("/hazards/awkward-names", test_awkward_names_stay_text);
    test_add("/hazards/header-loop", test_header_loop_and_both_call_sites_carry_cost);
    test_add("/hazards/shared-program", test_shared_program_is_read_once_and_can_be_cancelled);
    return g_test_run();
}
