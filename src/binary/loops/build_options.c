#include "binary/loops/build_options.h"

#include <dwarf.h>

enum {
    MOST_ENTRIES_SEARCHED = 10000,
};

/* Of the instructions, those that access the stack frame in code that is not optimised. */
#define LEAST_SHARE_IN_FRAME 0.08

static Language language_of(Dwarf_Die *unit)
{
    switch (dwarf_srclang(unit)) {
    case DW_LANG_C89:
    case DW_LANG_C:
    case DW_LANG_C99:
    case DW_LANG_C11:
        return LANGUAGE_C;
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
        return LANGUAGE_CPLUSPLUS;
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08:
        return LANGUAGE_FORTRAN;
    case DW_LANG_Mips_Assembler:
    case DW_LANG_Go:
    case DW_LANG_Rust:
        return LANGUAGE_OTHER;
    default:
        return LANGUAGE_UNKNOWN;
    }
}

static void read_option(const char *option, Build *build)
{
    if (name_is_among(option, "-O0"))
        build->optimisation = OPTIMISATION_NONE;
    else if (name_is_among(option, "-O -O1 -O2 -Os -Oz -Og"))
        build->optimisation = OPTIMISATION_BASIC;
    else if (name_is_among(option, "-O*"))
        build->optimisation = OPTIMISATION_FULL;

    if (name_is_among(option, "-Ofast -ffast-math"))
        build->flags |= BUILD_HAS_FAST_MATH;
    if (name_is_among(option, "-fopenmp -fopenmp=* -fopenmp-simd"))
        build->flags |= BUILD_HAS_OPENMP_SIMD;
    if (name_is_among(option, "-fno-tree-vectorize -fno-tree-loop-vectorize -fno-vectorize"))
        build->flags |= BUILD_FORBIDS_VECTORS;
    if (name_is_among(option, "-mprefer-vector-width=128 -mprefer-avx128"))
        build->flags |= BUILD_PREFERS_128_BITS;
}

static void read_producer(const char *producer, Build *build)
{
    if (g_str_has_prefix(producer, "GNU "))
        build->compiler = COMPILER_GCC;
    else if (strstr(producer, "clang") != NULL)
        build->compiler = COMPILER_CLANG;

    const char *options = strstr(producer, " -");
    if (options == NULL || build->compiler == COMPILER_UNKNOWN)
        return;

    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    build->flags |= BUILD_HAS_OPTIONS;
    build->optimisation = OPTIMISATION_NONE;
    for (char **word = words; *word != NULL; word++)
        read_option(*word, build);
}

/* clang says this of its functions only when it optimises. */
static gboolean describes_all_calls(Dwarf_Die *unit)
{
    Dwarf_Die entry;
    if (dwarf_child(unit, &entry) != 0)
        return FALSE;

    guint count = 0;
    do {
        if (dwarf_tag(&entry) == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_low_pc))
            return dwarf_hasattr(&entry, DW_AT_call_all_calls) ||
                   dwarf_hasattr(&entry, DW_AT_GNU_all_call_sites);
    } while (++count < MOST_ENTRIES_SEARCHED && dwarf_siblingof(&entry, &entry) == 0);
    return FALSE;
}

Build build_of_unit(Dwarf_Die *unit)
{
    Build build = {.language = language_of(unit)};
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));

    if (producer != NULL)
        read_producer(producer, &build);
    if (build.compiler == COMPILER_CLANG && build.optimisation == OPTIMISATION_UNKNOWN &&
        describes_all_calls(unit))
        build.optimisation = OPTIMISATION_SOME;
    return build;
}

static double share_in_frame(const RoutineAnalysis *routine)
{
    guint count = routine->graph->operations->len;
    guint in_frame = 0;

    for (guint i = 0; i < count; i++)
        in_frame += variables_is_in_frame(routine->variables, graph_operation(routine->graph, i));
    return (double)in_frame / count;
}

/* With no call or branch in between, an optimiser would have kept it in a register. */
static gboolean reloads_what_it_stored(const RoutineAnalysis *routine)
{
    g_autofree guint *stored_in_stretch = g_new0(guint, routine->variables->count);
    guint stretch = 1;

    for (guint i = 0; i < routine->graph->operations->len; i++) {
        const Operation *operation = graph_operation(routine->graph, i);
        Variable slot = routine->variables->slots[i];
        if (slot != NO_ID && operation->loads && stored_in_stretch[slot] == stretch)
            return TRUE;
        if (slot != NO_ID && operation->stores)
            stored_in_stretch[slot] = stretch;
        gboolean jumps_to_next = operation->flow == FLOW_JUMP &&
                                 operation->target == operation->address + operation->size;
        stretch += operation->flow != FLOW_ON && !jumps_to_next;
    }
    return FALSE;
}

static gboolean counts_in_a_register(const FlowGraph *graph, guint32 loop)
{
    g_autoptr(GArray) own = flow_graph_own_operations(graph, loop);
    RegisterSet read_first = 0;
    RegisterSet written = 0;

    for (guint i = 0; i < own->len; i++) {
        const Operation *operation = graph_operation(graph, index_at(own, i));
        RegisterSet base = register_set_of(operation->memory.base);
        read_first |= (operation->reads | base) & ~written;
        written |= operation->writes | (operation->writes_back ? base : 0);
    }
    return (read_first & written & GENERAL_REGISTERS & ~register_set_of(STACK_POINTER)) != 0;
}

static gboolean looks_unoptimised(const RoutineAnalysis *routine)
{
    for (guint32 loop = 0; loop < routine->graph->loops->len; loop++) {
        if (counts_in_a_register(routine->graph, loop))
            return FALSE;
    }
    return (routine->variables->has_frame_pointer || (routine->build.flags & BUILD_IS_FOR_ARM)) &&
           share_in_frame(routine) >= LEAST_SHARE_IN_FRAME && reloads_what_it_stored(routine);
}

void build_judge_by_code(RoutineAnalysis *routine)
{
    Build *build = &routine->build;

    if (build->optimisation == OPTIMISATION_NONE && share_in_frame(routine) < LEAST_SHARE_IN_FRAME)
        build->optimisation = OPTIMISATION_SOME;
    else if (build->optimisation == OPTIMISATION_UNKNOWN && looks_unoptimised(routine))
        build->optimisation = OPTIMISATION_NONE;
}
