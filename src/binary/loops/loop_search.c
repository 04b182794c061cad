#include "binary/loops/loop_search.h"

#include "binary/loops/build_options.h"
#include "binary/loops/loop_lines.h"
#include "binary/loops/loop_traits.h"
#include "model/order.h"

#include <dwarf.h>
#include <elf.h>

enum {
    LARGEST_ROUTINE = 1 << 20,
    LONGEST_CALLEE = 64,
    FOLLOWERS_OF_DIVIDE = 3,
};

typedef struct {
    AddressRange range;
    GArray *sampled; /* Addresses. */
    double share;
    Build build;
    RoutineAnalysis *analysis;
} HotRoutine;

struct LoopSearch {
    const ObjectFile *file;
    const RoutineIndex *index;
    Code *code;
    ModuleId module;
    GArray *routines; /* By address. */
};

static HotRoutine *routine_at(const LoopSearch *search, guint position)
{
    return &g_array_index(search->routines, HotRoutine, position);
}

static void clear_routine(gpointer data)
{
    HotRoutine *routine = data;
    g_array_unref(routine->sampled);
    g_clear_pointer(&routine->analysis, routine_analysis_free);
}

static int compare_routines(gconstpointer first, gconstpointer second)
{
    return ORDER_ASCENDING(((const HotRoutine *)first)->range.start,
                           ((const HotRoutine *)second)->range.start);
}

static void find_hot_routines(LoopSearch *search, const double *shares)
{
    g_autoptr(IdMap) positions = id_map_new();

    for (FrameId id = 0; id < search->code->frames->len; id++) {
        guint64 address = code_frame(search->code, id)->address;
        if (shares[id] == 0)
            continue;

        AddressRange range = routine_index_find(search->index, address).range;
        if (id_map_get(positions, range.start) == NO_ID) {
            id_map_set(positions, range.start, search->routines->len);
            g_array_append_vals(search->routines,
                                &(HotRoutine){range, g_array_new(FALSE, FALSE, sizeof address)}, 1);
        }

        HotRoutine *routine = routine_at(search, id_map_get(positions, range.start));
        routine->share += shares[id];
        g_array_append_val(routine->sampled, address);
    }

    for (guint i = search->routines->len; i-- > 0;) {
        AddressRange range = routine_at(search, i)->range;
        if (routine_at(search, i)->share < HOT_ROUTINE_SHARE || range.end - range.start <= 1 ||
            range.end - range.start > LARGEST_ROUTINE)
            g_array_remove_index_fast(search->routines, i);
    }
    g_array_sort(search->routines, compare_routines);
}

static void find_builds_in_unit(LoopSearch *search, Dwarf_Die *skeleton, Dwarf_Die *unit,
                                Dwarf_Addr bias)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    gboolean is_read = FALSE;
    Build build;

    for (ptrdiff_t next = 0; (next = dwarf_ranges(skeleton, next, &base, &start, &end)) > 0;) {
        for (guint i = 0; start != 0 && i < search->routines->len; i++) {
            guint64 address = routine_at(search, i)->range.start - bias;
            if (address < start || address >= end)
                continue;
            if (!is_read)
                build = build_of_unit(unit);
            is_read = TRUE;
            routine_at(search, i)->build = build;
        }
    }
}

static void find_builds(LoopSearch *search)
{
    Dwarf_Addr bias = 0;
    Dwarf *dwarf = search->routines->len > 0 ? object_file_dwarf(search->file, &bias) : NULL;
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    Dwarf_Die split_die;
    uint8_t type = 0;

    while (dwarf != NULL &&
           dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split_die) == 0) {
        gboolean is_split = type == DW_UT_skeleton && split_die.addr != NULL;
        if (die.addr != NULL)
            find_builds_in_unit(search, &die, is_split ? &split_die : &die, bias);
    }
}

/* The maths functions are those for which every glibc since 2.22 has vector versions. */
static void identify_callee(const LoopSearch *search, Operation *call)
{
    Routine callee = routine_index_find(search->index, call->target);
    char name[LONGEST_CALLEE];
    if (callee.symbol == NULL)
        return;

    g_strlcpy(name, callee.symbol, sizeof name);
    name[strcspn(name, "@")] = '\0';
    if (name_is_among(name, "exp expf log logf pow powf sin sinf cos cosf"))
        call->callee = CALLEE_MATHS;
    else if (name_is_among(name, "sqrt sqrtf"))
        call->callee = CALLEE_SQUARE_ROOT;
    else if (name_is_among(name, "_ZGV* __svml_*"))
        call->callee = CALLEE_VECTOR;
    else if (name_is_among(name, "abort exit _exit __assert_fail __stack_chk_fail __cxa_throw "
                                 "__cxa_rethrow _Unwind_Resume _ZSt9terminatev _gfortran_stop_* "
                                 "_gfortran_error_stop_* _gfortran_runtime_error* "
                                 "_gfortran_os_error*") ||
             (g_str_has_prefix(name, "_ZSt") && strstr(name, "__throw_") != NULL))
        call->flow = FLOW_STOP;
}

static void analyse(const LoopSearch *search, HotRoutine *routine)
{
    guint machine = object_file_machine(search->file);
    const guint8 *bytes = object_file_bytes(search->file, routine->range);
    GArray *operations = bytes != NULL ? operations_read(machine, bytes, routine->range) : NULL;
    if (operations == NULL)
        return;

    for (guint i = 0; i < operations->len; i++) {
        Operation *operation = &g_array_index(operations, Operation, i);
        if (operation->flow == FLOW_CALL && operation->target != 0)
            identify_callee(search, operation);
    }

    routine->analysis = routine_analysis_new(operations);
    routine->analysis->build = routine->build;
    routine->analysis->build.flags |= machine == EM_AARCH64 ? BUILD_IS_FOR_ARM : 0;
    build_judge_by_code(routine->analysis);
    loop_lines_add_frames(routine->analysis->graph, search->code, search->module);
}

LoopSearch *loop_search_begin(const ObjectFile *file, const RoutineIndex *routines, Code *code,
                              ModuleId module, const double *shares)
{
    LoopSearch *search = g_new(LoopSearch, 1);
    *search =
        (LoopSearch){file, routines, code, module, g_array_new(FALSE, FALSE, sizeof(HotRoutine))};
    g_array_set_clear_func(search->routines, clear_routine);

    find_hot_routines(search, shares);
    find_builds(search);
    for (guint i = 0; i < search->routines->len; i++)
        analyse(search, routine_at(search, i));
    return search;
}

/* Whether it is a divide, or one of the few instructions after one that only wait for its result.
 */
static gboolean waits_for_divide(const FlowGraph *graph, guint index)
{
    RegisterSet results = 0;
    gboolean is_in_flags = FALSE;
    gboolean waits = FALSE;

    for (guint i = index - MIN(index, FOLLOWERS_OF_DIVIDE); i <= index; i++) {
        const Operation *operation = graph_operation(graph, i);
        gboolean depends = (operation->reads & results) || (operation->reads_flags && is_in_flags);
        waits = operation_is_divide(operation) ||
                (depends && operation->flow == FLOW_ON && !operation->loads && !operation->stores);
        results = waits ? results | operation->writes : results & ~operation->writes;
        is_in_flags = operation->writes_flags ? waits : is_in_flags;
    }
    return waits;
}

/* A sample has the address of the instruction after the one that was holding the processor up. On
 * Arm it can be that one's own. */
static gboolean shows_divide(const RoutineAnalysis *analysis, guint index)
{
    return (index > 0 && waits_for_divide(analysis->graph, index - 1)) ||
           ((analysis->build.flags & BUILD_IS_FOR_ARM) &&
            operation_is_divide(graph_operation(analysis->graph, index)));
}

static void add_spans(const RoutineAnalysis *analysis, GArray *spans)
{
    const FlowGraph *graph = analysis->graph;
    g_autofree const BasicBlock **blocks = g_new0(const BasicBlock *, graph->operations->len);
    for (guint32 i = 0; i < graph->blocks->len; i++) {
        for (guint index = graph_block(graph, i)->first; index < graph_block(graph, i)->end;
             index++)
            blocks[index] = graph_block(graph, i);
    }

    for (guint index = 0; index < graph->operations->len; index++) {
        const Operation *operation = graph_operation(graph, index);
        if (blocks[index] == NULL || blocks[index]->loop == NO_ID)
            continue;

        LoopSpan span = {{operation->address, operation->address + operation->size},
                         blocks[index]->loop,
                         shows_divide(analysis, index)};
        LoopSpan *last = spans->len > 0 ? &g_array_index(spans, LoopSpan, spans->len - 1) : NULL;
        if (last != NULL && last->range.end == span.range.start && last->loop == span.loop &&
            last->shows_divide == span.shows_divide)
            last->range.end = span.range.end;
        else
            g_array_append_val(spans, span);
    }
}

static void add_loops(const LoopSearch *search, const HotRoutine *hot, RoutineLoops *routine)
{
    RoutineAnalysis *analysis = hot->analysis;
    g_autofree gboolean *was_sampled = g_new0(gboolean, analysis->graph->loops->len);
    add_spans(analysis, routine->spans);

    for (guint i = 0; i < hot->sampled->len; i++) {
        const LoopSpan *span =
            routine_loops_find_span(routine, g_array_index(hot->sampled, guint64, i));
        if (span != NULL)
            was_sampled[span->loop] = TRUE;
    }

    for (guint32 index = 0; index < analysis->graph->loops->len; index++) {
        MachineLoop loop = loop_traits_find(analysis, index, was_sampled[index]);
        g_array_append_val(routine->loops, loop);
    }
    loop_lines_find(analysis->graph, analysis->variables, search->code, routine);
}

void loop_search_finish(LoopSearch *search, Loops *loops)
{
    for (guint i = 0; i < search->routines->len; i++) {
        HotRoutine *hot = routine_at(search, i);
        if (hot->analysis == NULL)
            continue;

        add_loops(search, hot,
                  loops_add_routine(loops, search->module, hot->range, hot->analysis->build));
        g_clear_pointer(&hot->analysis, routine_analysis_free);
    }
    g_array_unref(search->routines);
    g_free(search);
}
