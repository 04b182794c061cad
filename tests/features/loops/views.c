/* What is said and shown of loops: the advice, the table, the marks, and what is left unsaid. */

#include "features/loops/kernels.h"
#include "features/loops/loops_table.h"
#include "load/load.h"

#include <math.h>

static void assert_advice(const char *kernel, const char *evidence, const char *advice)
{
    g_autofree char *arguments = g_strdup_printf("--within %s run", kernel);
    g_autoptr(Report) report = report_of(arguments);
    JsonObject *finding = loop_finding(report);

    g_assert_nonnull(finding);
    assert_contains(row_text(finding, "text"), evidence);
    assert_contains(row_text(finding, "advice"), advice);
}

static guint line_of(const char *source, const char *text)
{
    g_autofree char *found = shell_output("grep -nF '%s' " KERNELS "%s", text, source);
    return g_ascii_strtoull(found, NULL, 10);
}

static void test_advice_for_gcc(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gcc -g -O2", "kernels.c");
    record_kernels("triad dot exponentials columns transpose one_member scale_by_dividing");
    g_autofree char *swap = g_strdup_printf("the one at line %u is innermost. In C and C++",
                                            line_of("kernels.c", "KERNEL(columns)") + 2);

    assert_advice("triad", "not vectorised", "Compile this file with -O3.");
    assert_advice("dot", "adds to a sum",
                  "\"#pragma omp simd reduction(+:SUM)\" before the loop. Compile with -O3 "
                  "-fopenmp-simd. That reorders the sum");
    assert_advice("exponentials", "maths library", "-O3 -ffast-math, to call");
    assert_advice("columns", "steps of 8.00 KiB", swap);
    assert_advice("transpose", "another row or column", "tiles");
    assert_advice("one_member", "steps of 128 B", "an array of its own");
    assert_advice("scale_by_dividing", "fall on its divisions", "Both change the rounding.");
}

static void test_advice_for_a_matrix_product(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gfortran -g -O2", "arrays.f90");
    record_kernels("product_by_rows");
    g_autofree char *swap =
        g_strdup_printf("the one at line %u is innermost", line_of("arrays.f90", "do i = 1, n/4"));
    assert_advice("product_by_rows", "another row or column", swap);
}

/* clang unrolls these, which must not multiply the stride. */
static void test_advice_for_clang(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("clang -g -O2", "kernels.c");
    record_kernels("exponentials columns one_member many_arrays triad forces");
    assert_advice("forces", "", "-fno-math-errno");
    assert_advice("exponentials", "maths library", "-fveclib=libmvec");
    assert_advice("columns", "steps of 8.00 KiB", "Swap the loops");
    assert_advice("one_member", "steps of 128 B", "an array of its own");
    assert_advice("many_arrays", "not vectorised", "-Rpass-analysis=loop-vectorize");
    assert_advice("triad", "vectors of 128 bits", "-march=native");
}

static void test_advice_for_fortran(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gfortran -g -O3 -fopenmp-simd", "arrays.f90");
    record_kernels("norm jacobi_by_rows");
    assert_advice("arrays::norm", "It loads vectors, but", "\"!$omp simd reduction(+:SUM)\"");
    assert_advice("arrays::jacobi_by_rows", "another row or column", "over the first index");
}

static void test_options_that_stand_in_the_way(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gcc -g -O3 -fno-tree-vectorize", "kernels.c");
    record_kernels("triad");
    assert_advice("triad", "not vectorised", "without -fno-tree-vectorize");

    build_kernels("gcc -g -O3 -march=haswell -mprefer-vector-width=128", "kernels.c");
    record_kernels("triad");
    assert_advice("triad", "128 bits", "-mprefer-vector-width=256");
}

/* An odd length takes the vector body and its remainder, and an overlap the scalar version. */
static void test_versions_are_one_loop(void)
{
    static const char *const compilers[] = {"gcc -O3", "gcc -O3 -march=haswell", "clang -O2"};
    if (!loops_can_be_judged())
        return;

    write_file("a.c", "static double x[100], y[100];\n"
                      "__attribute__((noinline)) void add(int n, double *a, double *b) {\n"
                      "  for (int i = 0; i < n; i++)\n"
                      "    a[i] += b[i] * 2;\n"
                      "}\n"
                      "int main(int count, char **words) {\n"
                      "  for (int i = 0; i < 6000000; i++) {\n"
                      "    add(count * 51, x, y);\n"
                      "    add(count * 11, x + 1, x);\n"
                      "  }\n"
                      "}\n");
    for (gsize i = 0; i < G_N_ELEMENTS(compilers); i++) {
        shell_ok("rm -rf run; %s -g a.c -o program", compilers[i]);
        g_autoptr(Report) report = report_of_recording("./program");
        JsonObject *inner = report_row(report, "loops", 0);
        JsonObject *outer = report_row(report, "loops", 1);

        g_assert_cmpuint(report_count(report, "loops"), ==, 2);
        g_assert_cmpuint(row_number(inner, "line"), ==, 3);
        g_assert_cmpfloat(row_number(inner, "self"), >, 0.7 * report_self(report, "add"));
        g_assert_cmpuint(row_number(outer, "line"), ==, 7);
        g_assert_cmpfloat(row_number(outer, "total"), >=, report_self(report, "add"));
    }
}

static void test_loops_outlive_the_build(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gfortran -g -O3 -fopenmp", "arrays.f90");
    record_kernels("axpy jacobi_by_rows ratios parallel_axpy");
    shell_ok("cprof --view loops run > stored && cprof-merge -o merged run &&"
             " mv run/vmon.names names && cprof --view loops run | cmp - stored &&"
             " mv names run/vmon.names && rm program && cprof --view loops run | cmp - stored &&"
             " cprof --view loops merged | cmp - stored");

    g_autofree char *text = read_file("stored");
    assert_contains(text, "strided access");
    assert_contains(text, "128 of ");
    assert_contains(text, "arrays::parallel_axpy [OpenMP line");
}

static void test_marks(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gcc -g -O2", "kernels.c");
    record_kernels("columns");
    g_autofree char *text = shell_output("cprof --view source --routine columns run | tr -s ' ' |"
                                         " sed -E 's/(┌|└) [0-9]+/\\1/'");
    assert_contains(text, " ┌ for (int j = 0; j < SIDE; j++) {\n");
    assert_contains(text, " │┌ for (int i = 0; i < SIDE; i++) /* hot */ strided access\n");
    assert_contains(text, " └└ a[i * SIDE + j] =");
    assert_contains(text, " │┌ movsd ");
    assert_contains(text, " │└ jnz ");
    assert_contains(text, " └ jnz ");
}

/* Without lines, a library is taken to be someone else's; a program is not. */
static void test_no_advice_on_the_code_of_others(void)
{
    if (!loops_can_be_judged())
        return;

    shell_ok("gcc -O2 -shared -fPIC " KERNELS "kernels.c -o libkernels.so -lm &&"
             " gcc -O2 -g -D_GNU_SOURCE " KERNELS "driver.c -o program -ldl"
             " -Wl,--no-as-needed \"$PWD/libkernels.so\"");
    g_autoptr(Report) of_library = report_of_recording("./program 0.1 columns");
    g_assert_cmpstr(row_text(report_row(of_library, "loops", 0), "function"), ==, "columns");
    g_assert_null(loop_finding(of_library));

    shell_ok("gcc -O2 -D_GNU_SOURCE -rdynamic " KERNELS "{driver,kernels}.c -o program -ldl -lm");
    record_kernels("columns");
    assert_advice("columns", "The loop at 0x", "Swap the loops.");
}

static void test_unoptimised_without_debug_information(void)
{
    if (!loops_can_be_judged())
        return;

    shell_ok("g++ -c " KERNELS "containers.cpp && gcc -D_GNU_SOURCE -c " KERNELS "driver.c &&"
             " g++ -rdynamic containers.o driver.o -o program -ldl");
    record_kernels("range_for");
    assert_advice("range_for", "keeps every variable in memory", "-O2");
}

/* Neither the loop around optimised code, nor the page faults of new memory, are a slow loop. */
static void test_what_does_not_matter(void)
{
    if (!loops_can_be_judged())
        return;

    shell_ok("gcc -g -D_GNU_SOURCE -c " KERNELS
             "driver.c && gcc -g -O3 -march=haswell -rdynamic " KERNELS
             "kernels.c driver.o -o program -ldl -lm");
    g_autoptr(Report) optimised = report_of_recording("./program 0.8 triad");
    g_assert_null(loop_finding(optimised));

    write_file("a.c", "#include <sys/mman.h>\n"
                      "int main(int count, char **words) {\n"
                      "  for (int pass = 0; pass < 60; pass++) {\n"
                      "    long *p = mmap(0, 1 << 23, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
                      "    madvise(p, 1 << 23, MADV_NOHUGEPAGE);\n"
                      "    for (long i = 0; i < count << 20; i += 512) p[i] = i;\n"
                      "    munmap(p, 1 << 23);\n"
                      "  }\n"
                      "}\n");
    shell_ok("rm -r run; gcc -g -O2 a.c -o program");
    g_autoptr(Report) faulting = report_of_recording("./program");
    g_assert_cmpuint(row_number(report_row(faulting, "loops", 0), "line"), ==, 6);
    g_assert_null(loop_finding(faulting));
}

/* As if each sample had come with so many events. */
static void add_counter(Profile *profile, const char *name, guint64 period)
{
    const Metric *metric = profile_add_metric(profile, metric_of_event(name, FALSE));
    SeriesWalk walk = {profile_process(profile, 0), profile_metric(profile, 0)};
    g_assert_true(series_walk_next(&walk));

    Series *counter = thread_series((Thread *)walk.thread, metric, period);
    for (guint i = 0; i < series_length(walk.series); i++)
        series_add(counter, series_sample(walk.series, i));
}

static double hottest_cell(const Profile *profile, const char *key)
{
    g_autoptr(Query) query = query_new_of_whole(profile);
    g_autoptr(Table) table = loops_table_new(query);
    const Column *column = table_find_column(table, key);
    return column != NULL ? column->cell(table, table_item(table, 0)).number : NAN;
}

static void test_counters(void)
{
    if (!loops_can_be_judged())
        return;

    build_kernels("gcc -g -O2", "kernels.c");
    record_kernels("triad triad");
    g_autoptr(Profile) profile = load_profile((const char *[]){"run", NULL}, NULL, NULL);
    g_assert_true(isnan(hottest_cell(profile, "instructions_per_cycle")));

    add_counter(profile, "PAPI_TOT_CYC", 4000);
    add_counter(profile, "instructions:u", 10000);
    add_counter(profile, "cache-misses", 30);
    assert_near(hottest_cell(profile, "instructions_per_cycle"), 2.5, 1e-9);
    assert_near(hottest_cell(profile, "misses_per_thousand"), 3, 1e-9);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/loops/advice/gcc", test_advice_for_gcc);
    test_add("/loops/advice/clang", test_advice_for_clang);
    test_add("/loops/advice/fortran", test_advice_for_fortran);
    test_add("/loops/advice/product", test_advice_for_a_matrix_product);
    test_add("/loops/advice/options", test_options_that_stand_in_the_way);
    test_add("/loops/versions", test_versions_are_one_loop);
    test_add("/loops/stored", test_loops_outlive_the_build);
    test_add("/loops/marks", test_marks);
    test_add("/loops/libraries", test_no_advice_on_the_code_of_others);
    test_add("/loops/unoptimised", test_unoptimised_without_debug_information);
    test_add("/loops/unimportant", test_what_does_not_matter);
    test_add("/loops/counters", test_counters);
    return g_test_run();
}
