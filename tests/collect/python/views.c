/* Python in the views, the options and the stored run. The system's Python stands for all. */

#include "collect/python/pythons.h"

#define EMBED "gcc -O2 -g -o host " SCRIPTS "host.c "
#define PYTHON_VARIABLE(name)                                                                      \
    "$(" DEBIAN_PYTHON " -c 'import sysconfig; print(sysconfig.get_config_var(\"" name "\"))')"

static void test_children(void)
{
    g_autoptr(Report) report = record_python("", DEBIAN_PYTHON, SCENARIO "children");
    assert_near(report_total(report, "spin"), script_seconds("fork") + script_seconds("spawn"),
                0.03);
    g_assert_cmpfloat(stacks_matching("", "spawn_main;.*;spin"), >, 0);
    g_assert_cmpfloat(stacks_matching("", "Popen._launch;.*;spin"), >, 0);
}

static void test_imports_are_told_apart(void)
{
    shell_ok("mkdir site-packages");
    write_file("site-packages/slow_module.py", "import scenarios\nscenarios.spin('import', 0.3)\n");
    write_file("main.py", "import sys, scenarios\nsys.path.append('site-packages')\n"
                          "scenarios.imports()\n");
    json_object_unref(record_python("", DEBIAN_PYTHON, "main.py"));

    double importing = stacks_matching("", "^<module>;imports;\\[import\\];<module>;spin");
    double working = stacks_matching("", "^<module>;imports;spin");
    assert_near(importing / (importing + working),
                script_seconds("import") / (script_seconds("import") + script_seconds("spin")),
                0.05);
    g_assert_cmpfloat(stacks_matching("", "_find_and_load"), ==, 0);
}

static void test_findings(void)
{
    static const char *const loop = "import time\nend = time.process_time() + 0.3\n"
                                    "while time.process_time() < end:\n"
                                    "    for i in range(200000): pass\n";
    shell_ok("mkdir site-packages");
    write_file("site-packages/installed.py", loop);
    write_file("own.py", loop);

    g_autoptr(Report) installed = record_python(
        "", DEBIAN_PYTHON, "-c 'import sys; sys.path.append(\"site-packages\"); import installed'");
    g_assert_nonnull(report_find(installed, "findings", "kind", "imports"));
    g_assert_null(report_find(installed, "findings", "kind", "interpreted"));

    g_autoptr(Report) own = record_python("", DEBIAN_PYTHON, "-c 'import own'");
    g_assert_null(report_find(own, "findings", "kind", "imports"));
    g_assert_nonnull(report_find(own, "findings", "kind", "interpreted"));
}

static void test_source_splits_python_from_native(void)
{
    build_kernels();
    g_autoptr(Report) report = record_python("", DEBIAN_PYTHON, SCENARIO "split");
    g_autofree char *listing = shell_output("cprof --view source --routine split run");
    g_autofree char *row = shell_output("cprof --view source --routine split run | grep 'spin() or'"
                                        " | grep -oE '[0-9.]+%%' | head -n 3 | tr -d %%");
    g_auto(GStrv) shares = g_strsplit(row, "\n", -1);
    double all = report_sampled_seconds(report);

    assert_contains(listing, "Total %  Python %  Native %");
    assert_near(g_ascii_strtod(shares[1], NULL), 100 * script_seconds("spin") / all, 4);
    assert_near(g_ascii_strtod(shares[2], NULL), 100 * report_total(report, "native_work") / all,
                4);
}

static void test_openmp_workers_have_python_callers(void)
{
    build_kernels();
    g_autoptr(Report) report = record_python("", DEBIAN_PYTHON, SCENARIO "parallel");
    g_assert_cmpfloat(report_total(report, "parallel"), >, 0.17);
    g_assert_cmpfloat(stacks_matching("", "^<module>;parallel;.*native_parallel \\[OpenMP"), ==,
                      stacks_matching("", "native_parallel \\[OpenMP"));
}

static void test_scripts_are_stored_and_merged(void)
{
    shell_ok("mkdir 'a b é' && cp " SCRIPTS "{shares,work}.py 'a b é'");
    g_autoptr(Report) report = record_python("", DEBIAN_PYTHON, "'./a b é/shares.py'");
    shell_ok("rm -r 'a b é' && cprof-merge -o merged run");

    g_autoptr(Report) merged = report_of("merged");
    g_autofree char *listing = shell_output("cprof --view source --routine plain merged");
    assert_near(report_total(merged, "plain"), report_total(report, "plain"), 1e-9);
    g_assert_cmpfloat(report_total(merged, "plain"), >, 0.1);
    assert_contains(listing, "/a b é/shares.py");
    assert_contains(listing, "# hot");
}

static void test_no_python(void)
{
    g_autoptr(Report) report = record_python("--no-python", DEBIAN_PYTHON, SCENARIO "spin");
    g_assert_cmpfloat(report_total(report, "spin"), ==, 0);
    g_assert_cmpfloat(report_total(report, "_PyEval_EvalFrameDefault"), >, 0.05);
    report_assert_no_warnings(report);
}

static void assert_native_with_warning(Report *report, const char *text)
{
    g_assert_cmpuint(report_count(report, "warnings"), ==, 1);
    g_assert_cmpstr(row_text(report_row(report, "warnings", 0), "kind"), ==, "unknown-python");
    assert_contains(row_text(report_row(report, "warnings", 0), "text"), text);
    g_assert_cmpfloat(report_total(report, "_PyEval_EvalFrameDefault"), >, 0.05);
}

static void test_older_version(void)
{
    g_autofree char *python = find_python("3.8");
    if (python == NULL)
        return;
    g_autoptr(Report) report = record_python("", python, SCENARIO "spin");
    assert_native_with_warning(report, "older than 3.9");
}

static void test_newer_version(void)
{
    write_file("future.c", "#include \"work.h\"\n"
                           "const unsigned long Py_Version = 0x036300f0;\n"
                           "void PyEval_EvalCode(void) {}\n"
                           "NOINLINE void _PyEval_EvalFrameDefault(void) { WORK_FOR(0.1); }\n"
                           "int main(void) { _PyEval_EvalFrameDefault(); }\n");
    shell_ok("gcc -O2 -g -rdynamic -I" PROGRAMS " -o future future.c");
    g_autoptr(Report) report = record_python("", "./future", "");
    assert_native_with_warning(report, "Python 3.99");
}

static void assert_embedded(void)
{
    g_autoptr(Report) report = record_python("", "./host", "");
    assert_near(report_total(report, "spin"), script_seconds("spin"), 0.02);
    g_assert_cmpfloat(report_self(report, "spin"), >, 0.05);
    g_assert_cmpfloat(report_self(report, "host_work"), >, 0.05);
    g_assert_cmpfloat(stacks_matching("", ";main;run_script;<module>;spin"), ==,
                      stacks_matching("", ";spin"));
}

static void test_embedded(void)
{
    shell_ok(EMBED "-lpython" PYTHON_VARIABLE("LDVERSION"));
    assert_embedded();
    shell_ok(EMBED "-DLIBRARY=\\\"" PYTHON_VARIABLE("INSTSONAME") "\\\"");
    assert_embedded();
    shell_ok(EMBED "-no-pie -rdynamic " PYTHON_VARIABLE("LIBPL") "/" PYTHON_VARIABLE(
        "LIBRARY") " -lm -lz -lexpat");
    assert_embedded();
}

static void test_virtual_environment(void)
{
    shell_ok(DEBIAN_PYTHON " -m venv --without-pip --copies environment");
    g_autoptr(Report) report = record_python("", "environment/bin/python", SCENARIO "spin");
    g_assert_cmpfloat(report_self(report, "spin"), >, 0.05);
    report_assert_no_warnings(report);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/python/children", test_children);
    test_add("/python/imports", test_imports_are_told_apart);
    test_add("/python/findings", test_findings);
    test_add("/python/split", test_source_splits_python_from_native);
    test_add("/python/openmp", test_openmp_workers_have_python_callers);
    test_add("/python/stored", test_scripts_are_stored_and_merged);
    test_add("/python/off", test_no_python);
    test_add("/python/older", test_older_version);
    test_add("/python/newer", test_newer_version);
    test_add("/python/embedded", test_embedded);
    test_add("/python/virtual-environment", test_virtual_environment);
    return g_test_run();
}
