/* Routines get the names, lines and inline chains of the source, however they were built. */

#include "binary/demangle.h"
#include "support/json_report.h"

#define PROGRAMS "\"$VPROF_SOURCE\"/tests/programs"

static void test_demangling(void)
{
    static const char *const cases[][2] = {
        {"_ZN6solver4stepEi", "solver::step(int)"},
        {"_ZN6solver4stepEi.constprop.0.isra.0", "solver::step(int)"},
        {"_Z5scaleIdET_S0_", "scale<double>(double)"},
        {"_Z8productov._omp_fn.2", "producto()._omp_fn.2"},
        {"solve._omp_fn.0.cold", "solve._omp_fn.0"},
        {"relax.part.3", "relax"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"__physics_MOD_advance", "physics::advance"},
        {"c_name_", "c_name_"},
        {"_Znonsense", "_Znonsense"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = demangle(cases[i][0], FALSE);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
}

static void test_long_template_name(void)
{
    g_autoptr(GString) symbol = g_string_new("_Z3runI");
    for (int i = 0; i < 500; i++)
        g_string_append(symbol, "8Argument");
    g_string_append(symbol, "Evv");

    g_autofree char *name = demangle(symbol->str, FALSE);
    g_assert_true(g_str_has_prefix(name, "run<Argument, Argument"));
}

static void check_cplusplus(const char *compiler)
{
    shell_ok("%s -o names " PROGRAMS "/names.cpp", compiler);
    g_autoptr(Report) report = report_of_recording("./names");

    assert_worked(report_self(report, "solver::Grid::step(int) const"), 0.1, 0.05);
    assert_worked(report_self(report, "solver::scale<int>(int)"), 0.1, 0.05);
    assert_worked(report_self(report, "solver::scale<double>(double)"), 0.1, 0.05);
    assert_worked(report_total(report, "solver::shared_loop(double)"), 0.6, 0.06);
    assert_worked(report_total(report, "solver::first_caller(double)"), 0.2, 0.05);
    assert_worked(report_total(report, "solver::second_caller(double)"), 0.4, 0.05);
    g_assert_true(g_str_has_prefix(row_text(report_row(report, "lines", 0), "file"), "/"));
    g_assert_true(
        g_str_has_suffix(row_text(report_row(report, "functions", 0), "file"), "/names.cpp"));
}

static void test_cplusplus_by_gcc(void)
{
    check_cplusplus("g++ -O3 -g");
}

static void test_cplusplus_by_clang(void)
{
    check_cplusplus("clang++ -O2 -g -fno-pie -no-pie");
}

static void test_cplusplus_with_split_dwarf(void)
{
    check_cplusplus("g++ -O2 -g -gsplit-dwarf");
}

static void check_fortran(const char *flags, const char *main_name)
{
    shell_ok("gfortran -O2 -fno-inline %s -o names " PROGRAMS "/names.f90", flags);
    g_autoptr(Report) report = report_of_recording("./names");
    double total = report_sampled_seconds(report);

    g_assert_cmpfloat(report_self(report, "physics::advance") / total, >, 0.2);
    g_assert_cmpfloat(report_self(report, "producto") / total, >, 0.2);
    g_assert_cmpfloat(report_total(report, main_name) / total, >, 0.8);
}

static void test_fortran(void)
{
    check_fortran("-g", "driver");
    check_fortran("", "MAIN__");
}

static void build_and_record(const char *flags)
{
    shell_ok("gcc -O2 -g %s -o program " PROGRAMS
             "/shares.c && vmon --no-names -o run ./program 0.4",
             flags);
}

static void assert_named(const char *arguments)
{
    g_autoptr(Report) report = report_of(arguments);
    g_assert_cmpstr(row_text(report_row(report, "lines", 0), "function"), ==, "heavy");
    report_assert_no_warnings(report);
}

static Report *report_of_unnamed(const char *arguments, const char *warning_kind)
{
    Report *report = report_of(arguments);
    assert_contains(row_text(report_row(report, "functions", 0), "name"), "program+0x");
    assert_contains(row_text(report_find(report, "warnings", "kind", warning_kind), "text"),
                    "program");
    return report;
}

static void test_separate_debug_file(void)
{
    build_and_record("");
    shell_ok("objcopy --only-keep-debug --compress-debug-sections program program.debug &&"
             " strip program && objcopy --add-gnu-debuglink=program.debug program");
    assert_named("run");

    /* The unwind tables still tell where each nameless routine begins. */
    shell_ok("rm program.debug");
    g_autoptr(Report) report = report_of_unnamed("run", "no-debug-information");
    assert_near(row_number(report_row(report, "functions", 0), "self"), 0.3, 0.05);
    assert_contains(row_text(report_find(report, "findings", "kind", "hotspot"), "text"),
                    "stripped");
}

static void check_rebuild(const char *flags)
{
    build_and_record(flags);
    shell_ok("cp -p program original && gcc -O1 -g %s -o program " PROGRAMS "/shares.c", flags);
    json_object_unref(report_of_unnamed("run", "changed-module"));
    json_object_unref(report_of_unnamed("program run", "wrong-program"));
    assert_named("original run");

    shell_ok("rm program");
    json_object_unref(report_of_unnamed("run", "missing-module"));
}

static void test_started_through_the_loader(void)
{
    shell_ok("vmon -o run /lib64/ld-linux-x86-64.so.2 \"$(which shares)\" 0.4");
    assert_named("run");
}

static void test_rebuilt_program_lends_no_names(void)
{
    check_rebuild("");
}

static void test_rebuilt_program_without_build_id(void)
{
    check_rebuild("-Wl,--build-id=none");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/symbols/demangling", test_demangling);
    test_add("/symbols/long-template-name", test_long_template_name);
    test_add("/symbols/c++-gcc", test_cplusplus_by_gcc);
    test_add("/symbols/c++-clang", test_cplusplus_by_clang);
    test_add("/symbols/c++-split-dwarf", test_cplusplus_with_split_dwarf);
    test_add("/symbols/fortran", test_fortran);
    test_add("/symbols/separate-debug-file", test_separate_debug_file);
    test_add("/symbols/through-the-loader", test_started_through_the_loader);
    test_add("/symbols/rebuilt", test_rebuilt_program_lends_no_names);
    test_add("/symbols/rebuilt-without-build-id", test_rebuilt_program_without_build_id);
    return g_test_run();
}
