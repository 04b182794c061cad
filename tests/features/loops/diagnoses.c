/* Each kernel gets its diagnosis from each compiler's code, and no other. Whether it is vectorised
 * is checked against what the compiler reports. */

#include "features/loops/diagnosis.h"
#include "features/loops/kernels.h"

#define FAST "-O3 -march=haswell -ffast-math"
#define GCC_REMARKS " -g -fopenmp -fopt-info-vec-optimized"
#define CLANG_REMARKS " -g -fopenmp -Rpass=loop-vectorize"

/* A letter for each build: Scalar, Narrow, sTrided, Divide, Unoptimised, or - for no finding. A dot
 * leaves the build out, and after a small letter there may be no finding either. */
typedef struct {
    const char *name;
    const char *diagnoses;
} Kernel;

enum {
    GCC_O0,
    GCC_O2,
    GCC_O3,
    GCC_FAST,
    CLANG_O0,
    CLANG_O2,
    CLANG_FAST
};

static const Kernel c_kernels[] = {
    {"triad", "USN-UN-"},
    {"stencil", ".SN-.N-"},
    {"integers", ".SN-.N-"},
    {"dot", "USS-US-"},
    {"dot_with_directive", ".N...N."},
    {"sum_in_memory", "..SS.SS"},
    {"largest", "..S-.S-"},
    {"exponentials", "..S-.SS"},
    {"sum_of_sines", "..S..S."},
    {"conditional", "..S-.S-"},
    {"many_arrays", "..SS.SS"},
    {"columns", "UTTTUTT"},
    {"rows", "..N-.N-"},
    {"product_ijk", ".TTT.TT"},
    {"transpose", ".TTT.TT"},
    {"transpose_in_tiles", "..-..-."},
    {"one_member", ".TTT.TT"},
    {"few_rows", "..-..-."},
    {"scattered_divisors", "..-..-."},
    {"variable_step", ".--..-."},
    {"scale_by_dividing", ".DD-.D-"},
    {"shared_divisor", ".DD..D."},
    {"roots", ".DDD.DD"},
    {"remainders", ".D...d."},
    {"wrapping_counter", ".--..-."},
    {"recurrence", ".---.--"},
    {"running_sum", ".---.--"},
    {"compensated_sum", ".--..-."},
    {"volatile_sum", ".--..-."},
    {"histogram", "..--.--"},
    {"search", "..--.--"},
    {"random_numbers", "..--.--"},
    {"calls", "..-..-."},
    {"parallel_columns", "..T..T."},
    {"parallel_dot", ".SS-.S."},
    {NULL},
};

static const Kernel cplusplus_kernels[] = {
    {"range_for", "USN-UN-"},      {"with_lambda", ".SN-.N-"},
    {"inner_product", ".SS-.S-"},  {"transform", ".SN-.N-"},
    {"matrix_columns", "UTTTUTT"}, {"nested_vectors", ".TTT.TT"},
    {"linked_list", ".---.--"},    {NULL},
};

static const Kernel fortran_kernels[] = {
    {"axpy", "USN-"},
    {"whole_arrays", "USN-"},
    {"norm", ".SS-"},
    {"ratios", ".DDD"},
    {"tridiagonal", ".---"},
    {"parallel_axpy", ".SN-"},
    {"jacobi_by_rows", "UTTT"},
    {"jacobi_by_columns", ".SN-"},
    {"assumed_rows", ".TTT"},
    {"assumed_columns", ".SN-"},
    {NULL},
};

static char letter_of(JsonObject *finding)
{
    static const char *const kinds[] = {"scalar-loop", "narrow-vectors", "strided-access",
                                        "divide-bound", "unoptimised"};

    for (gsize i = 0; finding != NULL && i < G_N_ELEMENTS(kinds); i++) {
        if (strcmp(row_text(finding, "kind"), kinds[i]) == 0)
            return "SNTDU"[i];
    }
    return '-';
}

/* The comment names the kernel where the loop is in another function. */
static guint find_hot_line(const char *source, const char *kernel)
{
    g_autofree char *line = shell_output(
        "grep -n 'hot in %s$' " KERNELS "%s || awk '/^KERNEL\\(%s\\)|subroutine %s\\(/ {within = 1}"
        " within && /(\\/\\*|\\/\\/|!) hot/ {print NR; exit}' " KERNELS "%s",
        kernel, source, kernel, kernel, source);
    return g_ascii_strtoull(line, NULL, 10);
}

static JsonObject *find_hot_loop(Report *report, const char *source, const char *kernel)
{
    guint line = find_hot_line(source, kernel);

    for (guint i = 0; i < report_count(report, "loops"); i++) {
        JsonObject *loop = report_row(report, "loops", i);
        if (g_str_has_suffix(row_text(loop, "file"), source) && row_number(loop, "line") == line)
            return loop;
    }
    return NULL;
}

/* The compilers name the loop's line, that of its directive, or the first of its body. They call a
 * loop vectorised even if it takes its vectors apart, to add them up or for a maths function. */
static void check_against_compiler(JsonObject *loop, JsonObject *finding, const char *source)
{
    guint line = row_number(loop, "line");
    g_autoptr(Outcome) search =
        shell("grep -E '%s:(%u|%u|%u):.*(loop vectorized|vectorized loop)' remarks", source,
              line - 1, line, line + 1);
    const char *text = finding != NULL ? row_text(finding, "text") : "";
    gboolean has_vectors = row_number(loop, "vector_bits") > 0 || strstr(text, "loads vectors");

    if (has_vectors != (search->status == 0) && strstr(text, "maths library") == NULL) {
        g_test_message("the compiler's report disagrees");
        g_test_fail();
    }
}

static void check_kernel(const char *source, const Kernel *kernel, char expected)
{
    gboolean is_fortran = g_str_has_suffix(source, ".f90");
    g_autofree char *arguments =
        g_strdup_printf("--within %s%s run", is_fortran ? "arrays::" : "", kernel->name);
    g_autoptr(Report) report = report_of(arguments);
    JsonObject *finding = loop_finding(report);
    JsonObject *loop = find_hot_loop(report, source, kernel->name);
    char found = letter_of(finding);

    g_test_message("%s: expected %c, found %c", kernel->name, expected, found);
    if (found != g_ascii_toupper(expected) && (found != '-' || !g_ascii_islower(expected))) {
        g_test_message("%s has the wrong diagnosis", kernel->name);
        g_test_fail();
    }
    if (finding != NULL)
        g_assert_cmpuint(strlen(row_text(finding, "advice")), >, 0);
    if (found == 'U')
        return;

    g_assert_nonnull(loop);

    /* The compilers report the library's algorithms in its headers, and of a nest they may take
     * another loop than the hot one. */
    if (found != 'T' &&
        !g_strv_contains((const char *[]){"inner_product", "transform", "transpose_in_tiles", NULL},
                         kernel->name))
        check_against_compiler(loop, finding, source);
}

static void check_build(const char *source, const Kernel *kernels, guint build,
                        const char *compiler)
{
    g_autoptr(GString) names = g_string_new(NULL);

    /* Where the samples fall is a matter of chance, so those kernels get more of them. */
    for (const Kernel *kernel = kernels; kernel->name != NULL; kernel++) {
        gboolean goes_by_samples = g_ascii_toupper(kernel->diagnoses[build]) == 'D' ||
                                   strcmp(kernel->name, "few_rows") == 0;
        guint count = goes_by_samples ? 4 : 1;
        while (kernel->diagnoses[build] != '.' && count-- > 0)
            g_string_append_printf(names, " %s", kernel->name);
    }

    g_test_message("%s %s", compiler, source);
    build_kernels(compiler, source);
    record_kernels(names->str);
    for (const Kernel *kernel = kernels; kernel->name != NULL; kernel++) {
        if (kernel->diagnoses[build] != '.')
            check_kernel(source, kernel, kernel->diagnoses[build]);
    }
}

static void check_compilers(const char *source, const Kernel *kernels, const char *gcc,
                            const char *clang)
{
    static const char *const options[] = {
        [GCC_O0] = "",   [GCC_O2] = "-O2",   [GCC_O3] = "-O3",    [GCC_FAST] = FAST,
        [CLANG_O0] = "", [CLANG_O2] = "-O2", [CLANG_FAST] = FAST,
    };
    if (!loops_can_be_judged())
        return;

    for (guint build = 0; build < strlen(kernels->diagnoses); build++) {
        g_autofree char *compiler =
            build < CLANG_O0 ? g_strdup_printf("%s %s" GCC_REMARKS, gcc, options[build])
                             : g_strdup_printf("%s %s" CLANG_REMARKS, clang, options[build]);
        check_build(source, kernels, build, compiler);
    }
}

static void test_c(void)
{
    check_compilers("kernels.c", c_kernels, "gcc", "clang");
}

static void test_cplusplus(void)
{
    check_compilers("containers.cpp", cplusplus_kernels, "g++", "clang++");
}

static void test_fortran(void)
{
    check_compilers("arrays.f90", fortran_kernels, "gfortran", NULL);
}

/* Where a real loop's samples fall depends on the processor, so this loop is made up. */
static void test_divides_beside_maths(void)
{
    RoutineLoops routine = {0};
    MachineLoop code = {.traits = LOOP_WAS_ANALYSED | LOOP_IS_COUNTED | LOOP_HAS_REDUCTION |
                                  LOOP_CALLS_MATHS};
    SourceLoops loops = {0};
    SourceLoop loop = {.routine = &routine,
                       .hottest = &code,
                       .self = {.hits = 20, .weight = 20},
                       .at_divides = {.hits = 15, .weight = 15},
                       .total = {.hits = 100, .weight = 100}};
    g_assert_cmpint(diagnosis_of(&loops, &loop), ==, DIAGNOSIS_SCALAR);

    loop.total = (Cost){.hits = 25, .weight = 25};
    g_assert_cmpint(diagnosis_of(&loops, &loop), ==, DIAGNOSIS_DIVIDE_BOUND);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    test_add("/diagnoses/c", test_c);
    test_add("/diagnoses/c++", test_cplusplus);
    test_add("/diagnoses/fortran", test_fortran);
    test_add("/diagnoses/divides-beside-maths", test_divides_beside_maths);
    return g_test_run();
}
