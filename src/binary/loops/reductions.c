#include "binary/loops/reductions.h"

/* A carrier is a vector register, or a place in memory that does not move and is stored to. */
enum {
    MOST_CARRIERS = 64,
};

typedef guint64 CarrierSet;

/* For each carrier, those on whose values at the start of the iteration its value depends. */
typedef struct {
    CarrierSet summed[MOST_CARRIERS]; /* Only by additions and copies. */
    CarrierSet any[MOST_CARRIERS];
    CarrierSet computed; /* Those that are more than a copy, or a constant. */
} Sources;

typedef struct {
    const RoutineAnalysis *routine;
    const Induction *induction;
    GArray *cells; /* An operation for each carrier in memory. */

    CarrierSet escaped; /* Used for anything but a sum. */
    CarrierSet needed;  /* Read at all. */
    CarrierSet added_to;
    CarrierSet extremes;
    CarrierSet in_frame;   /* Slots. */
    GArray *addition_sums; /* A CarrierSet for each scalar addition. */
    gboolean has_calls;
} Walk;

static CarrierSet carriers_of(RegisterSet registers)
{
    return registers >> FIRST_VECTOR_REGISTER;
}

static gboolean stays_in_place(const Walk *walk, guint index)
{
    const Value *address = evaluation_address(walk->induction->evaluation, index);
    return address == NULL || induction_change(walk->induction, address).kind == CHANGE_NONE;
}

static gboolean access_the_same(const Walk *walk, guint first, guint second)
{
    const Value *a = evaluation_address(walk->induction->evaluation, first);
    const Value *b = evaluation_address(walk->induction->evaluation, second);
    const Variable *slots = walk->routine->variables->slots;
    return slots[first] != NO_ID ? slots[first] == slots[second]
                                 : a != NULL && b != NULL && value_equals(a, b);
}

/* The empty set if the operation accesses no carrier. */
static CarrierSet cell_of(const Walk *walk, guint index)
{
    for (guint i = 0; i < walk->cells->len; i++) {
        if (access_the_same(walk, index, index_at(walk->cells, i)))
            return (CarrierSet)1 << (VECTOR_REGISTER_COUNT + i);
    }
    return 0;
}

static void find_cells(Walk *walk, guint32 loop)
{
    g_autoptr(GArray) own = flow_graph_own_operations(walk->routine->graph, loop);

    for (guint i = 0; i < own->len && VECTOR_REGISTER_COUNT + walk->cells->len < MOST_CARRIERS;
         i++) {
        guint index = index_at(own, i);
        const Operation *operation = graph_operation(walk->routine->graph, index);
        if (!operation->stores || carriers_of(operation->reads) == 0 ||
            !stays_in_place(walk, index) || cell_of(walk, index) != 0)
            continue;

        indexes_add(walk->cells, index);
        if (walk->routine->variables->slots[index] != NO_ID)
            walk->in_frame |= cell_of(walk, index);
    }
}

static CarrierSet gather(const CarrierSet *sources, CarrierSet carriers)
{
    CarrierSet all = 0;
    while (carriers != 0)
        all |= sources[register_set_take(&carriers)];
    return all;
}

/* Those that reach more than one of the addends, as in a compensated sum, whose order matters. */
static CarrierSet added_twice(const Sources *sources, CarrierSet addends)
{
    CarrierSet once = 0;
    CarrierSet twice = 0;

    while (addends != 0) {
        CarrierSet next = sources->summed[register_set_take(&addends)];
        twice |= once & next;
        once |= next;
    }
    return twice;
}

static void run_operation(Walk *walk, Sources *sources, guint index)
{
    const Operation *operation = graph_operation(walk->routine->graph, index);
    CarrierSet cell = operation->loads || operation->stores ? cell_of(walk, index) : 0;
    CarrierSet reads = carriers_of(operation->reads) | (operation->loads ? cell : 0);
    CarrierSet addends = carriers_of(operation->addends) | (operation->adds_memory ? cell : 0);
    CarrierSet writes = carriers_of(operation->writes) | (operation->stores ? cell : 0);

    /* A function of the maths library takes its argument in the first register. */
    if (operation->flow == FLOW_CALL) {
        reads = 1;
        walk->has_calls |= operation->callee != CALLEE_SQUARE_ROOT;
    }

    CarrierSet summed = gather(sources->summed, addends);
    CarrierSet any = gather(sources->any, reads);
    walk->escaped |= gather(sources->summed, writes != 0 ? reads & ~addends : reads);
    walk->needed |= any;
    if (operation->work == WORK_SUM) {
        walk->added_to |= summed;
        walk->escaped |= added_twice(sources, addends);
    }
    if (operation->work == WORK_SUM && operation->vector_bits == 0)
        g_array_append_val(walk->addition_sums, summed);
    if (operation->takes_extreme)
        walk->extremes |= summed;

    gboolean is_copy =
        any == 0 || (operation->work == WORK_COPY && (reads & sources->computed) == 0);
    sources->computed = is_copy ? sources->computed & ~writes : sources->computed | writes;
    while (writes != 0) {
        guint carrier = register_set_take(&writes);
        gboolean is_clobbered = operation->flow == FLOW_CALL && carrier > 0;
        sources->summed[carrier] = summed;
        sources->any[carrier] = is_clobbered ? 0 : any;
    }
}

/* From the predecessors that have been run; at the header's first visit, there are none. */
static Sources sources_on_entering(const FlowGraph *graph, GHashTable *exits, guint32 block)
{
    const GArray *predecessors = graph_block(graph, block)->predecessors;
    Sources sources = {0};

    for (guint i = 0; i < predecessors->len; i++) {
        const Sources *other =
            g_hash_table_lookup(exits, GUINT_TO_POINTER(index_at(predecessors, i)));
        if (other == NULL)
            continue;

        sources.computed |= other->computed;
        for (guint carrier = 0; carrier < MOST_CARRIERS; carrier++) {
            sources.summed[carrier] |= other->summed[carrier];
            sources.any[carrier] |= other->any[carrier];
        }
    }
    return sources;
}

static Sources run_iteration(Walk *walk, guint32 loop)
{
    const FlowGraph *graph = walk->routine->graph;
    const GArray *blocks = graph_loop(graph, loop)->blocks;
    g_autoptr(GHashTable) exits = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    for (guint i = 0; i < blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, index_at(blocks, i));
        Sources sources = sources_on_entering(graph, exits, index_at(blocks, i));
        for (guint carrier = 0; i == 0 && carrier < MOST_CARRIERS; carrier++)
            sources.summed[carrier] = sources.any[carrier] = (CarrierSet)1 << carrier;

        for (guint index = block->first; index < block->end; index++)
            run_operation(walk, &sources, index);
        g_hash_table_insert(exits, GUINT_TO_POINTER(index_at(blocks, i)),
                            g_memdup2(&sources, sizeof sources));
    }
    return sources_on_entering(graph, exits, graph_loop(graph, loop)->header);
}

/* What is only saved and restored, as around a call, never changes. */
static CarrierSet find_cycles(const Sources *end)
{
    CarrierSet cyclic = 0;

    for (CarrierSet rest = end->computed; rest != 0;) {
        guint carrier = register_set_take(&rest);
        CarrierSet reached = end->any[carrier];
        for (CarrierSet before = 0; reached != before; reached |= gather(end->any, reached))
            before = reached;
        cyclic |= reached & ((CarrierSet)1 << carrier);
    }
    return cyclic;
}

Reductions reductions_find(RoutineAnalysis *routine, guint32 loop)
{
    g_autoptr(GArray) cells = indexes_new();
    g_autoptr(GArray) addition_sums = g_array_new(FALSE, FALSE, sizeof(CarrierSet));
    Walk walk = {routine, routine_analysis_induction(routine, loop), cells,
                 .addition_sums = addition_sums};
    find_cells(&walk, loop);

    Sources end = run_iteration(&walk, loop);
    CarrierSet cyclic = find_cycles(&end) & walk.needed;

    /* Without a call to force it there, a sum on the stack is likely to be volatile. */
    Reductions result = {(cyclic & (walk.escaped | (walk.has_calls ? 0 : walk.in_frame))) != 0};
    result.has_sum = (cyclic & walk.added_to & ~walk.escaped) != 0;
    result.has_extreme = (cyclic & walk.extremes) != 0;
    for (guint i = 0; i < addition_sums->len; i++)
        result.scalar_additions +=
            (g_array_index(addition_sums, CarrierSet, i) & cyclic & ~walk.escaped) != 0;
    return result;
}
