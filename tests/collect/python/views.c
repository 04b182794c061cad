/* Python in the views, the options and the stored run. The system's Python stands for all. */

#include "collect/python/pythons.h"
#include "features/python/qualified_names.h"
#include "support/mpi.h"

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

/* A line with Python's and native shares, in percent. */
static void assert_split(const char *options, double python, double native)
{
    g_autofree char *listing = shell_output("cprof --view source --routine split %s run", options);
    g_autoptr(GRegex) row =
        g_regex_new("([0-9.]+)% +([0-9.]+)% +[0-9]+ +spin\\(\\) or", 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(row, listing, 0);

    assert_contains(listing, "Total %  Python %  Native %");
    g_assert_cmpuint(g_strv_length(parts), ==, 4);
    assert_near(g_ascii_strtod(parts[1], NULL), python, 4);
    assert_near(g_ascii_strtod(parts[2], NULL), native, 4);
}

static void test_source_splits_python_from_native(void)
{
    build_kernels();
    g_autoptr(Report) report = record_python("", DEBIAN_PYTHON, SCENARIO "split");
    double python = 100 * script_seconds("spin") / report_sampled_seconds(report);
    double native = 100 * report_total(report, "native_work") / report_sampled_seconds(report);

    assert_split("", python, native);
    assert_split("--exclude 'native_*,*ffi*'", python, native);
}

static void test_numpy_example(void)
{
    if (!python_has(DEBIAN_PYTHON, "numpy"))
        return;

    g_autoptr(Report) report =
        record_python("", DEBIAN_PYTHON, "\"$VPROF_SOURCE\"/data/examples/diffusion.py");
    g_autoptr(Report) own = report_of("--own-code run");
    g_assert_cmpfloat(report_self(report, "step"), <, 0.2 * report_total(report, "step"));
    g_assert_cmpfloat(report_self(own, "step"), ==, report_total(report, "step"));
    g_assert_cmpfloat(report_self(report, "count_hot"), >, 0.3 * report_total(report, "count_hot"));

    /* Debian's numpy is stripped. */
    g_assert_cmpfloat(stacks_matching("", ";main;step;\\[numpy: _multiarray_umath\\]$"), >, 0);
    g_assert_cmpfloat(stacks_matching("--own-code", "numpy|fromnumeric"), ==, 0);
}

static Report *record_numpy_loop(const char *length)
{
    write_file("loop.py", "import sys, time, numpy as np\n"
                          "def loop(a):\n"
                          "    while time.process_time() < 1.5:\n"
                          "        for i in range(200):\n"
                          "            np.sum(a * a + a - a * a)\n"
                          "loop(np.ones(int(sys.argv[1])))\n");
    g_autofree char *arguments = g_strconcat("loop.py ", length, NULL);
    return record_python("--rate 1000", DEBIAN_PYTHON, arguments);
}

static void test_tiny_numpy_calls(void)
{
    if (!python_has(DEBIAN_PYTHON, "numpy"))
        return;

    g_autoptr(Report) tiny = record_numpy_loop("3");
    JsonObject *finding = report_find(tiny, "findings", "kind", "interpreted");
    g_assert_nonnull(finding);
    assert_contains(row_text(finding, "text"), "at loop.py:5. They are very many");

    g_autoptr(Report) large = record_numpy_loop("100000");
    g_assert_null(report_find(large, "findings", "kind", "interpreted"));
}

static void test_arrays_belong_to_their_lines(void)
{
    if (!python_has(DEBIAN_PYTHON, "numpy"))
        return;

    write_file("arrays.py", "import numpy as np\n"
                            "def make():\n"
                            "    first = np.ones(3_000_000)\n"
                            "    return first, first[:2_000_000] * 2\n"
                            "kept = make()\n");
    json_object_unref(record_python("", DEBIAN_PYTHON, "arrays.py"));

    g_autoptr(Report) peak = report_of("--event heap-peak --own-code --within make run");
    assert_near(row_number(report_row(peak, "lines", 0), "line"), 3, 0);
    assert_near(row_number(report_row(peak, "lines", 0), "self"), 24e6, 1.2e6);
    assert_near(row_number(report_row(peak, "lines", 1), "line"), 4, 0);
    assert_near(row_number(report_row(peak, "lines", 1), "self"), 16e6, 1.2e6);
}

static void test_mpi4py_calls_are_mpi(void)
{
    if (!python_has(DEBIAN_PYTHON, "mpi4py"))
        return;

    write_file("ranks.py", "from mpi4py import MPI\n"
                           "import scenarios\n"
                           "def exchange():\n"
                           "    if MPI.COMM_WORLD.rank == 0: scenarios.spin('spin', 0.4)\n"
                           "    MPI.COMM_WORLD.Barrier()\n"
                           "exchange()\n");
    shell_ok("PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=" SCRIPTS " " OPEN_MPI_RUN
             " -np 2 --mca mpi_yield_when_idle 0 vmon -o run " DEBIAN_PYTHON " ranks.py");

    g_autoptr(Report) report = report_of("run");
    JsonObject *line = report_find(report, "lines", "function", "MPI_Barrier");
    g_assert_cmpfloat(stacks_matching("", "^<module>;exchange;MPI_Barrier$"), >, 0);
    g_assert_true(g_str_has_suffix(row_text(line, "file"), "/ranks.py"));
    g_assert_cmpfloat(row_number(line, "line"), ==, 5);
    g_assert_cmpfloat(row_number(report_find(report, "budget", "kind", "mpi"), "seconds"), >,
                      0.5 * report_total(report, "MPI_Barrier"));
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

static void test_classes_are_read_from_the_script(void)
{
    static const char *const script[][2] = {
        {"class A(Base,", ""},
        {"Other):", "A."},
        {"# def comment():", "A."},
        {"\t@decorated('''", "A."},
        {"def text(): \\''' (", "A."},
        {"''', '#', \"(\")", "A."},
        {"\tasync  def run (self):", "A."},
        {"\t\tx = 1 + \\", "A.run.<locals>."},
        {"2", "A.run.<locals>."},
        {"", "A.run.<locals>."},
        {"\t\tclass Inner: pass", "A.run.<locals>."},
        {"\t\tdefault = lambda: 0", "A.run.<locals>."},
        {"\tif True:", "A."},
        {"\t\tdef conditional(): pass", "A."},
        {"def top(): pass", ""},
    };

    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(script); i++)
        g_ptr_array_add(lines, (gpointer)script[i][0]);

    g_autoptr(GPtrArray) prefixes = python_prefixes_by_line(lines);
    for (gsize i = 0; i < G_N_ELEMENTS(script); i++)
        g_assert_cmpstr(prefixes->pdata[i], ==, script[i][1]);
}

static void test_views_and_formats(void)
{
    static const char *const options[] = {
        "--view routines", "--view tree",        "--view source",   "--format csv",
        "--format folded", "--format callgrind", "--format chrome", "--baseline run",
    };
    json_object_unref(record_python("", DEBIAN_PYTHON, SCRIPTS "shares.py"));

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *output = shell_output("cprof %s run", options[i]);
        assert_contains(output, "plain");
    }
    shell_ok("cprof run | grep -x 'Profile of shares.py: Overview'");
    shell_ok("cprof --view all --export report.html run &&"
             " grep -q 'Model.fit.&lt;locals&gt;.inner' report.html");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/python/children", test_children);
    test_add("/python/imports", test_imports_are_told_apart);
    test_add("/python/findings", test_findings);
    test_add("/python/split", test_source_splits_python_from_native);
    test_add("/python/numpy", test_numpy_example);
    test_add("/python/tiny-calls", test_tiny_numpy_calls);
    test_add("/python/arrays", test_arrays_belong_to_their_lines);
    test_add("/python/mpi4py", test_mpi4py_calls_are_mpi);
    test_add("/python/openmp", test_openmp_workers_have_python_callers);
    test_add("/python/stored", test_scripts_are_stored_and_merged);
    test_add("/python/off", test_no_python);
    test_add("/python/older", test_older_version);
    test_add("/python/newer", test_newer_version);
    test_add("/python/embedded", test_embedded);
    test_add("/python/virtual-environment", test_virtual_environment);
    test_add("/python/classes", test_classes_are_read_from_the_script);
    test_add("/python/formats", test_views_and_formats);
    return g_test_run();
}
