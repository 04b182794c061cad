/* Code that .eh_frame does not describe still gets its callers. */

#include "support/compile.h"
#include "support/json_report.h"

#define WITHOUT_EH_FRAME "-fno-asynchronous-unwind-tables -fno-unwind-tables "

static void assert_whole_stacks(Report *report)
{
    g_assert_cmpfloat(report_total(report, "main") / report_sampled_seconds(report), >, 0.85);
    g_assert_cmpfloat(report_total(report, "[truncated]") / report_sampled_seconds(report), <,
                      0.06);
}

/* Each stack that ends in `routine` ends in `callers` before that. */
static void assert_callers(const char *routine, const char *callers)
{
    g_autofree char *stacks = shell_output("cprof --format folded run | grep ';%s '", routine);
    g_assert_cmpuint(count_lines(stacks), ==, 1);
    assert_contains(stacks, callers);
}

static void test_debug_frame(void)
{
    static const char *const options[] = {"-O2", "-O0 -no-pie",
                                          "-O2 -gdwarf-4 -Wa,--gdwarf-cie-version=4"};

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        /* Without symbols, no prologue can stand in for the table. */
        shell_ok("gcc -g %s " WITHOUT_EH_FRAME PROGRAMS "tableless.c -o whole &&"
                 " strip -K main --keep-section='.debug_*' whole",
                 options[i]);
        g_autoptr(Report) report = report_of_recording("./whole compiled");
        assert_whole_stacks(report);
        assert_callers("leaf", ";compiled;descend;descend;descend;descend;leaf ");
    }
}

static void test_compiled_without_any_table(void)
{
    static const char *const options[] = {"-O0", "-O2", "-O2 -fno-omit-frame-pointer"};

    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        shell_ok("gcc %s " WITHOUT_EH_FRAME PROGRAMS "tableless.c", options[i]);
        g_autoptr(Report) report = report_of_recording("./a.out compiled");
        assert_whole_stacks(report);
        assert_callers("leaf", ";compiled;descend;descend;descend;descend;leaf ");
    }
}

#ifdef __x86_64__
static void test_assembly(void)
{
    g_autoptr(Report) report = report_of_recording("tableless assembly");
    assert_whole_stacks(report);
    assert_callers("in_assembly", ";assembly;descend;descend;calls_assembly;in_assembly ");
    g_assert_cmpfloat(report_total(report, "calls_assembly"), >, 0.25);
}

static void test_openblas(void)
{
    static const char *const processors[] = {"Haswell", "Nehalem"};
    write_file("product.c",
               "#include <time.h>\n"
               "enum { N = 600 };\n"
               "double a[N * N], c[N * N], one = 1;\n"
               "void dgemm_();\n"
               "int main(void) {\n"
               "    int n = N;\n"
               "    while (clock() < CLOCKS_PER_SEC / 2)\n"
               "        dgemm_(\"N\", \"N\", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);\n"
               "}\n");
    g_autoptr(Outcome) built = shell("gcc -std=gnu11 -O2 product.c -l:libopenblas.so.0");
    if (built->status != 0 || !__builtin_cpu_supports("avx2")) {
        g_test_skip("this needs OpenBLAS and AVX2");
        return;
    }

    for (gsize i = 0; i < G_N_ELEMENTS(processors); i++) {
        shell_ok("OPENBLAS_NUM_THREADS=1 OPENBLAS_CORETYPE=%s vmon -o run ./a.out", processors[i]);
        g_autoptr(Report) report = report_of("run");
        assert_whole_stacks(report);
        shell_ok("cprof --format folded run | grep -E ';main;dgemm_?;dgemm_nn;dgemm_kernel_'");
    }
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/tableless/debug-frame", test_debug_frame);
    test_add("/tableless/compiled", test_compiled_without_any_table);
#ifdef __x86_64__
    test_add("/tableless/assembly", test_assembly);
    test_add("/tableless/openblas", test_openblas);
#endif
    return g_test_run();
}
