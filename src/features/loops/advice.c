#include "features/loops/advice.h"

#include <glib/gi18n.h>

static gboolean has(const SourceLoop *loop, LoopTraits traits)
{
    return (loop->hottest->traits & traits) != 0;
}

static gboolean is_built_with(const SourceLoop *loop, BuildFlags flags)
{
    return (loop->routine->build.flags & flags) != 0;
}

static gboolean is_fortran(const SourceLoop *loop)
{
    return loop->routine->build.language == LANGUAGE_FORTRAN;
}

static gboolean is_by_clang(const SourceLoop *loop)
{
    return loop->routine->build.compiler == COMPILER_CLANG;
}

static const char *simd_directive(const SourceLoop *loop)
{
    return is_fortran(loop) ? "!$omp simd" : "#pragma omp simd";
}

static const char *option_for_this_machine(const SourceLoop *loop)
{
    return is_built_with(loop, BUILD_IS_FOR_ARM) ? "-mcpu=native" : "-march=native";
}

static void add_part(GString *text, const char *part)
{
    g_string_append_printf(text, text->len > 0 ? " %s" : "%s", part);
}

static void add_sentence(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void add_sentence(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_part(text, sentence);
}

/* Those that it lacks, of the options that change no result. */
static GString *harmless_options(const SourceLoop *loop)
{
    GString *options = g_string_new(NULL);

    if (loop->routine->build.optimisation != OPTIMISATION_FULL)
        add_part(options, "-O3");
    if (has(loop, LOOP_HAS_BRANCHES) && !has(loop, LOOP_USES_AVX))
        add_part(options, option_for_this_machine(loop));
    if (has(loop, LOOP_HAS_BRANCHES) && !is_by_clang(loop) &&
        !is_built_with(loop, BUILD_HAS_FAST_MATH))
        add_part(options, "-fno-trapping-math");
    if (has(loop, LOOP_SETS_ERRNO))
        add_part(options, "-fno-math-errno");
    return options;
}

static void advise_on_maths(GString *advice, const SourceLoop *loop, GString *options)
{
    add_part(options, is_by_clang(loop) ? "-ffast-math -fveclib=libmvec" : "-ffast-math");
    add_sentence(advice,
                 _("Compile this file with %s, to call the vector versions of the maths functions. "
                   "That changes the rounding."),
                 options->str);
}

static void advise_on_directive(GString *advice, const SourceLoop *loop, GString *options)
{
    if (!is_built_with(loop, BUILD_HAS_OPENMP_SIMD) && !loop->is_in_openmp_body)
        add_part(options, "-fopenmp-simd");

    if (loop->is_in_openmp_body && loop->depth == 0)
        add_part(advice, _("Add \"simd\" to the loop's OpenMP directive, with a reduction clause "
                           "for the sum."));
    else
        add_sentence(advice, _("Put \"%s reduction(+:SUM)\" before the loop."),
                     simd_directive(loop));
    if (options->len > 0)
        add_sentence(advice, _("Compile with %s."), options->str);
    if (!is_built_with(loop, BUILD_HAS_FAST_MATH))
        add_part(advice, _("That reorders the sum, as -ffast-math would in the whole file, and so "
                           "changes the rounding."));
}

static void advise_on_reduction(GString *advice, const SourceLoop *loop, GString *options)
{
    if (has(loop, LOOP_SUMS_IN_MEMORY))
        add_part(advice, _("Keep the result in a local variable, and store it after the loop."));

    if (!has(loop, LOOP_TAKES_EXTREME) && !loop->is_in_library_header) {
        advise_on_directive(advice, loop, options);
    } else if (!is_built_with(loop, BUILD_HAS_FAST_MATH)) {
        add_part(options, "-ffast-math");
        add_sentence(advice,
                     _("Compile this file with %s. That changes the rounding, and assumes that "
                       "there are no NaNs."),
                     options->str);
    } else if (options->len > 0) {
        add_sentence(advice, _("Compile this file with %s."), options->str);
    }
}

static void advise_on_independence(GString *advice, const SourceLoop *loop)
{
    if (loop->is_in_openmp_body && loop->depth == 0)
        add_part(advice, _("If no iteration needs another's result, add \"simd\" to the loop's "
                           "OpenMP directive."));
    else if (!loop->is_in_library_header)
        add_sentence(advice,
                     _("If no iteration needs another's result, put \"%s\" before the loop and "
                       "compile with -fopenmp-simd."),
                     simd_directive(loop));
    if (loop->routine->build.compiler != COMPILER_UNKNOWN)
        add_sentence(advice, _("Add %s to see why the compiler does not vectorise it."),
                     is_by_clang(loop) ? "-Rpass-analysis=loop-vectorize"
                                       : "-fopt-info-vec-missed");
}

char *advice_for_scalar(const SourceLoop *loop)
{
    g_autoptr(GString) options = harmless_options(loop);
    GString *advice = g_string_new(NULL);
    gboolean is_exact = !is_built_with(loop, BUILD_HAS_FAST_MATH);
    gboolean is_forbidden = is_built_with(loop, BUILD_FORBIDS_VECTORS);

    if (is_forbidden)
        add_sentence(advice, _("Compile without %s."),
                     is_by_clang(loop) ? "-fno-vectorize" : "-fno-tree-vectorize");

    if (loop->widest_bits > 0 && !has(loop, LOOP_HAS_REDUCTION)) {
        add_part(advice, _("If it has few iterations, put a longer loop innermost. If it has many, "
                           "give it arrays that do not overlap."));
    } else if (has(loop, LOOP_CALLS_MATHS) && is_exact) {
        advise_on_maths(advice, loop, options);
    } else if (has(loop, LOOP_HAS_REDUCTION)) {
        advise_on_reduction(advice, loop, options);
    } else {
        if (options->len > 0)
            add_sentence(advice, _("Compile this file with %s."), options->str);
        if (loop->routine->build.optimisation != OPTIMISATION_BASIC && !is_forbidden &&
            !has(loop, LOOP_SETS_ERRNO))
            advise_on_independence(advice, loop);
    }
    return g_string_free(advice, advice->len == 0);
}

char *advice_for_narrow(const SourceLoop *loop)
{
    if (has(loop, LOOP_USES_AVX))
        return g_strdup(_("Compile with -mprefer-vector-width=256."));

    return g_strdup_printf(
        _("Compile with %s, on the kind of machine that runs it. The gain is largest where the "
          "data fits the caches, and fused multiply-adds can change the rounding."),
        option_for_this_machine(loop));
}

char *advice_for_divides(const SourceLoops *loops, const SourceLoop *loop)
{
    gboolean is_fixed = has(loop, LOOP_HAS_FIXED_DIVISOR);
    if (has(loop, LOOP_DIVIDES_INTEGERS))
        return g_strdup(is_fixed ? _("The divisor does not change in the loop. Make it a constant "
                                     "that the compiler sees, or replace a remainder by a counter "
                                     "that starts again at the limit.")
                                 : _("Take the integer divisions out of the loop, or look their "
                                     "results up in a table."));
    if (is_fixed)
        return g_strdup(_("The divisor does not change in the loop: work out its reciprocal before "
                          "the loop, and multiply by that. -freciprocal-math lets the compiler do "
                          "it. Both change the rounding."));

    Diagnosis vectors = diagnosis_of_vectors(loops, loop);
    g_autofree char *widening = vectors == DIAGNOSIS_SCALAR   ? advice_for_scalar(loop)
                                : vectors == DIAGNOSIS_NARROW ? advice_for_narrow(loop)
                                                              : NULL;
    GString *advice = g_string_new(NULL);
    if (has(loop, LOOP_DIVIDES_FLOATS))
        add_part(advice, _("Where several divisions share a divisor, multiply by its reciprocal, "
                           "which changes the rounding."));
    else
        add_part(advice, _("Where a square root is only compared, compare the squares."));
    if (widening != NULL)
        add_sentence(advice, _("Wider vectors would do several of these operations at once. %s"),
                     widening);
    return g_string_free(advice, FALSE);
}

static char *advise_on_order(const Code *code, const SourceLoop *loop)
{
    const MachineLoop *outer = routine_loop(loop->routine, loop->hottest->orderly_loop);
    const Site *site = &code_scope(code, outer->scope)->site;
    GString *advice = g_string_new(NULL);

    if (site->file != NULL && site->file == loop->site.file && site->line != loop->site.line)
        add_sentence(advice, _("Swap the loops, so that the one at line %u is innermost."),
                     site->line);
    else
        add_part(advice, _("Swap the loops."));

    if (is_fortran(loop))
        add_part(advice, _("In Fortran, the innermost loop should run over the first index."));
    else if (loop->routine->build.language != LANGUAGE_UNKNOWN)
        add_part(advice, _("In C and C++, the innermost loop should run over the last index."));
    if (has(loop, LOOP_HAS_REDUCTION))
        add_part(advice, _("If that reorders a sum, it changes the rounding."));
    return g_string_free(advice, FALSE);
}

char *advice_for_stride(const Code *code, const SourceLoop *loop)
{
    switch (loop->hottest->stride_kind) {
    case STRIDE_WRONG_ORDER:
        return advise_on_order(code, loop);
    case STRIDE_TRANSPOSING:
        return g_strdup(_("Swapping the loops would only move the stride to another array. Divide "
                          "both loops into tiles of about 16 by 16 elements, or store one array "
                          "the other way round."));
    default:
        return g_strdup(_("Store what this loop uses side by side: give a member of a structure "
                          "an array of its own, or swap the array's dimensions."));
    }
}
