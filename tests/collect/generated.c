/* The names and callers of code that is generated while the program runs. */

#include "features/generated/source_names.h"
#include "support/json_report.h"

#define WITH_FRAME_POINTERS "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer"

static Report *record(const char *compiler_options, const char *scenario)
{
    write_file("generated_routines.c",
               "void inner(long turns) { volatile char used[40]; used[0] = 0;"
               "  while (turns-- > 0) __asm__ volatile(\"nop\"); }\n"
               "void outer(long turns, void (*call)(long)) { call(turns); call(1); call(1); }\n");
    shell_ok("clang -O2 -fno-asynchronous-unwind-tables -fno-stack-protector %s -c "
             "generated_routines.c",
             compiler_options);
    shell_ok("rm -rf run; map=$(vmon -o run generator %s) && rm -f \"$map\"", scenario);
    return report_of("run");
}

static void assert_named_with_callers(Report *report)
{
    double all = report_sampled_seconds(report);
    g_assert_cmpfloat(report_self(report, "inner"), >, 0.8 * all);
    g_assert_cmpfloat(report_total(report, "outer"), >, 0.7 * all);
    g_assert_cmpfloat(report_total(report, "run"), >, 0.7 * all);
    g_assert_cmpfloat(report_self(report, "[generated code]"), ==, 0);
}

static void test_each_source_of_names(void)
{
    static const char *const scenarios[] = {"map", "untidy-map", "jitdump", "debugger-list"};

    for (gsize i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_test_message("%s", scenarios[i]);
        g_autoptr(Report) report = record(WITH_FRAME_POINTERS, scenarios[i]);
        assert_named_with_callers(report);
        report_assert_no_warnings(report);
    }
}

static void test_callers_without_frame_pointers(void)
{
    g_autoptr(Report) report = record("-fomit-frame-pointer", "debugger-list");
    assert_named_with_callers(report);
}

static void test_late_names_survive_merging(void)
{
    g_autoptr(Report) report = record(WITH_FRAME_POINTERS, "late-map");
    assert_named_with_callers(report);

    shell_ok("cprof-merge -o merged run");
    g_autoptr(Report) merged = report_of("merged");
    assert_named_with_callers(merged);
}

static void test_replaced_code_gets_its_own_name(void)
{
    g_autoptr(Report) report = record(WITH_FRAME_POINTERS, "changing-map");
    double all = report_sampled_seconds(report);
    assert_near(report_self(report, "inner") / all, 0.5, 0.15);
    assert_near(report_self(report, "replacement") / all, 0.5, 0.15);
}

static void test_missing_names_are_explained(void)
{
    static const char *const scenarios[] = {"silent", "stale-map"};

    for (gsize i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autoptr(Report) report = record(WITH_FRAME_POINTERS, scenarios[i]);
        g_assert_cmpfloat(report_total(report, "inner"), ==, 0);
        g_assert_cmpfloat(report_total(report, "run"), >, 0.7 * report_sampled_seconds(report));
        assert_contains(
            row_text(report_find(report, "warnings", "kind", "unnamed-generated-code"), "text"),
            "--perf-basic-prof");
    }
}

static void test_source_names(void)
{
    static const char *const cases[][2] = {
        {"julia_step!_1234", "step!"},
        {"_ZN8__main__5solveB2v1B38c8tJTIcFKzyF2ILShI4CrgQElQb6HczSBAA_3dEx", "solve"},
        {"_ZN7cpython8__main__5solveB3v12B38c8tJTIcFKzyF2ILShI4CrgQElQb6HczSBAA_3dEx",
         "solve [wrapper]"},
        {"_ZN4heat4make12_3clocals_3e4stepB2v3B38c8tJTIcFKzyF2ILShI4CrgQElQb6HczSBAA_3dEx",
         "heat.make.<locals>.step"},
        {"JS:*inner /home/a/n.js:1:15", "inner /home/a/n.js:1:15"},
        {"_ZN6solver4stepEi", "solver::step(int)"},
        {"plain_", "plain_"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = generated_source_name(cases[i][0]);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
}

/* The first folder of $VPROF_TEST_PYTHONS or the PATH in which the command succeeds. */
static char *find_folder(const char *command, const char *what)
{
    g_autoptr(Outcome) found = shell("IFS=:; for folder in $VPROF_TEST_PYTHONS $PATH; do"
                                     "  $folder/%s >&2 && printf %%s $folder && break; done",
                                     command);
    if (*found->output != '\0')
        return g_steal_pointer(&found->output);

    test_skip("%s is not installed", what);
    return NULL;
}

static void assert_inner_under(const char *caller)
{
    g_autofree char *within = g_strconcat("--within ", caller, " run", NULL);
    g_autoptr(Report) whole = report_of("run");
    g_autoptr(Report) called = report_of(within);
    g_assert_cmpfloat(report_self(whole, "inner"), >, 0.05);
    g_assert_cmpfloat(report_self(called, "inner"), >, 0.7 * report_self(whole, "inner"));
}

static void test_numba(void)
{
    g_autofree char *folder = find_folder("python3 -c 'import numba'", "numba");
    if (folder == NULL)
        return;

    write_file("script.py", "import numba\n"
                            "@numba.njit('f8(i8)')\n"
                            "def inner(n):\n"
                            "    if n < 0: return inner(n + 1) * inner(n + 2)\n"
                            "    s = 0.0\n"
                            "    for i in range(1, n): s += 1 / (i + s)\n"
                            "    return s\n"
                            "@numba.njit\n"
                            "def outer(n): return inner(n) + 1\n"
                            "def main(): outer(60_000_000)\n"
                            "main()\n");
    shell_ok("vmon -o run %s/python3 script.py", folder);
    assert_inner_under("main");
    assert_inner_under("outer");
}

static void test_julia(void)
{
    g_autofree char *folder = find_folder("julia --version", "Julia");
    if (folder == NULL)
        return;

    write_file("script.jl", "@noinline inner(n) = (s = 0.0; for i in 1:n s += 1 / (i + s) end; s)\n"
                            "@noinline outer(n) = inner(n) + 1\n"
                            "println(outer(60_000_000))\n");
    shell_ok("JULIA_DEPOT_PATH=$PWD: vmon -o run %s/julia --startup-file=no script.jl", folder);
    assert_inner_under("outer");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/generated/sources", test_each_source_of_names);
    test_add("/generated/no-frame-pointers", test_callers_without_frame_pointers);
    test_add("/generated/late", test_late_names_survive_merging);
    test_add("/generated/replaced", test_replaced_code_gets_its_own_name);
    test_add("/generated/missing", test_missing_names_are_explained);
    test_add("/generated/source-names", test_source_names);
    test_add("/generated/numba", test_numba);
    test_add("/generated/julia", test_julia);
    return g_test_run();
}
