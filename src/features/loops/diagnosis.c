#include "features/loops/diagnosis.h"

#include <glib/gi18n.h>

enum {
    FEWEST_HITS_FOR_DIVIDES = 10,
    STRAY_HITS = 2,
    NARROWEST_VECTOR = 128,
};

#define DIVIDE_BOUND_SHARE 0.5
#define LOADING_DIVIDE_BOUND_SHARE 0.75

#define LARGEST_SHARE_BETWEEN_PASSES 0.05

#define IN_ORDER (LOOP_READS_IN_ORDER | LOOP_WRITES_IN_ORDER)

/* A loop of a few iterations keeps its few lines in the cache, whatever its stride. Starting and
 * ending such a loop shows in the samples. */
static gboolean has_many_iterations(const SourceLoops *loops, const SourceLoop *loop)
{
    guint64 of_parent = loop->parent != NO_ID ? source_loop_at(loops, loop->parent)->self.hits : 0;
    return (double)(of_parent + loop->beside.hits) <=
           LARGEST_SHARE_BETWEEN_PASSES * (double)(of_parent + loop->self.hits) + STRAY_HITS;
}

static gboolean is_strided(const SourceLoops *loops, const SourceLoop *loop)
{
    return loop->hottest->stride_kind != STRIDE_NONE &&
           (loop->hottest->traits & LOOP_CALLS_OTHERS) == 0 && has_many_iterations(loops, loop);
}

/* If a divide that loads its operand were waiting for memory, the loop's other loads would too. */
static gboolean is_divide_bound(const SourceLoop *loop)
{
    LoopTraits traits = loop->hottest->traits;
    double share = traits & LOOP_LOADS_IN_DIVIDE ? LOADING_DIVIDE_BOUND_SHARE : DIVIDE_BOUND_SHARE;
    if ((traits & LOOP_LOADS_IN_DIVIDE) && (traits & (LOOP_HAS_INDIRECT_ACCESS | LOOP_HAS_GAPS)))
        return FALSE;

    /* Beside the maths library's time, a few samples on a divide explain little. */
    Cost whole = traits & LOOP_CALLS_MATHS ? loop->total : loop->self;
    return loop->self.hits >= FEWEST_HITS_FOR_DIVIDES &&
           (double)loop->at_divides.weight >= share * (double)whole.weight;
}

/* In Fortran a step that is a variable is mostly that of an assumed-shape array, and so is 1. */
static gboolean has_work_for_vectors(const SourceLoop *loop)
{
    LoopTraits traits = loop->hottest->traits;
    gboolean is_fortran = loop->routine->build.language == LANGUAGE_FORTRAN;
    if ((traits & (LOOP_HAS_GAPS | LOOP_USES_X87 | LOOP_DIVIDES_INTEGERS)) ||
        ((traits & LOOP_HAS_UNKNOWN_STEP) && !is_fortran))
        return FALSE;

    return (traits & (LOOP_HAS_REDUCTION | LOOP_WRITES_IN_ORDER | LOOP_HAS_UNKNOWN_STEP)) ||
           ((traits & IN_ORDER) &&
            ((traits & LOOP_HAS_INTEGER_SUM) || loop->hottest->vector_bits > 0));
}

/* Where a compiler may use AVX and does not, it has a reason. Most keep to 256 bits of 512, on
 * purpose. */
static gboolean is_narrow(const SourceLoops *loops, const SourceLoop *loop)
{
    gboolean was_free_to_choose = (loop->hottest->traits & LOOP_USES_AVX) &&
                                  !(loop->routine->build.flags & BUILD_PREFERS_128_BITS);
    return loop->hottest->vector_bits == NARROWEST_VECTOR && !was_free_to_choose &&
           loops->machine_bits > NARROWEST_VECTOR;
}

static Diagnosis find_obstacle(const SourceLoop *loop)
{
    LoopTraits traits = loop->hottest->traits;
    gboolean has_vector_maths = (loop->routine->build.flags & BUILD_IS_FOR_ARM) == 0;

    if ((traits & LOOP_CALLS_OTHERS) || ((traits & LOOP_CALLS_MATHS) && !has_vector_maths))
        return DIAGNOSIS_CALLS;
    if (traits & LOOP_HAS_RECURRENCE)
        return DIAGNOSIS_RECURRENCE;
    if (traits & LOOP_HAS_INDIRECT_ACCESS)
        return DIAGNOSIS_INDIRECT;
    return traits & LOOP_IS_COUNTED ? DIAGNOSIS_NONE : DIAGNOSIS_UNCOUNTED;
}

Diagnosis diagnosis_of_vectors(const SourceLoops *loops, const SourceLoop *loop)
{
    const MachineLoop *code = loop->hottest;
    if ((code->traits & LOOP_WAS_ANALYSED) == 0)
        return DIAGNOSIS_NONE;
    if ((code->traits & LOOP_SUMS_VECTORS) && (code->traits & LOOP_HAS_RECURRENCE) == 0)
        return DIAGNOSIS_SCALAR;

    Diagnosis obstacle = find_obstacle(loop);
    if (obstacle != DIAGNOSIS_NONE)
        return code->vector_bits == 0 || obstacle == DIAGNOSIS_INDIRECT ? obstacle : DIAGNOSIS_NONE;
    if (!has_work_for_vectors(loop))
        return DIAGNOSIS_NONE;
    if (code->vector_bits == 0)
        return code->traits & LOOP_CALLS_VECTOR_MATHS ? DIAGNOSIS_NONE : DIAGNOSIS_SCALAR;
    return is_narrow(loops, loop) ? DIAGNOSIS_NARROW : DIAGNOSIS_NONE;
}

Diagnosis diagnosis_of(const SourceLoops *loops, const SourceLoop *loop)
{
    if (loop->routine->build.optimisation == OPTIMISATION_NONE)
        return DIAGNOSIS_UNOPTIMISED;
    if (is_strided(loops, loop))
        return DIAGNOSIS_STRIDED;
    if (is_divide_bound(loop))
        return DIAGNOSIS_DIVIDE_BOUND;
    return diagnosis_of_vectors(loops, loop);
}

const char *diagnosis_remark(Diagnosis diagnosis)
{
    static const char *const remarks[DIAGNOSIS_COUNT] = {
        [DIAGNOSIS_UNOPTIMISED] = N_("not optimised"),
        [DIAGNOSIS_STRIDED] = N_("strided access"),
        [DIAGNOSIS_DIVIDE_BOUND] = N_("waits for divides"),
        [DIAGNOSIS_CALLS] = N_("makes calls"),
        [DIAGNOSIS_RECURRENCE] = N_("recurrence"),
        [DIAGNOSIS_INDIRECT] = N_("indirect access"),
        [DIAGNOSIS_UNCOUNTED] = N_("can end early"),
        [DIAGNOSIS_SCALAR] = N_("not vectorised"),
        [DIAGNOSIS_NARROW] = N_("narrow vectors"),
    };
    return remarks[diagnosis] != NULL ? _(remarks[diagnosis]) : NULL;
}

static gboolean is_installed(const char *path)
{
    static const char *const folders[] = {"/usr/bin/", "/usr/sbin/", "/usr/lib", "/bin/", "/lib"};

    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (g_str_has_prefix(path, folders[i]))
            return TRUE;
    }
    return FALSE;
}

/* A routine without lines among others with lines has come from a static library. */
gboolean routine_is_the_users(const Code *code, const RoutineLoops *routine, const Site *site)
{
    const Module *module = code_module(code, routine->module);
    if (routine->build.language == LANGUAGE_OTHER || is_installed(module->path))
        return FALSE;
    if (module->category == CATEGORY_PROGRAM)
        return site->file != NULL || !module->has_line_numbers;
    return module->category == CATEGORY_LIBRARY && site->file != NULL;
}
