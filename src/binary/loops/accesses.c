#include "binary/loops/accesses.h"

enum {
    CACHE_LINE = 64,
    MOST_ACCESSES = 400,
    MOST_OUTER_LOOPS = 4,

    /* A stream is in order if it uses half of what it passes, and strided if an eighth at most. */
    ORDERLY_PART = 2,
    STRIDED_PART = 8,

    /* A result that is needed more iterations later does not hold up a vector. */
    LONGEST_DEPENDENCE = 7,

    /* Two loops that transpose, within two more, are taken to work on tiles already. */
    DEPTH_OF_TILES = 3,

    /* Where gfortran's descriptor of an array has the stride of each dimension. */
    FIRST_STRIDE_OFFSET = 40,
    DIMENSION_SIZE = 24,
    MOST_DIMENSIONS = 7,
};

typedef struct {
    guint index;
    const Operation *operation;
    const Value *address;
    Change change;
} Access;

typedef struct {
    RoutineAnalysis *routine;
    guint32 loop;
    const Induction *induction;
    GArray *accesses;
} Analysis;

static const Access *access_at(const Analysis *analysis, guint position)
{
    return &g_array_index(analysis->accesses, Access, position);
}

static gboolean has_known_step(const Change *change)
{
    return change->kind == CHANGE_BY_STEP && change->step.count == 0 && change->step.constant != 0;
}

/* CHANGE_UNKNOWN where the loop cannot be analysed. */
static Change change_in(RoutineAnalysis *routine, guint32 loop, guint operation)
{
    const Induction *induction = routine_analysis_induction(routine, loop);
    if (induction == NULL)
        return (Change){CHANGE_UNKNOWN};

    Change change =
        induction_change(induction, evaluation_address(induction->evaluation, operation));
    Value traced;
    if (change.kind == CHANGE_BY_STEP && change.step.count > 0 &&
        routine_analysis_trace_step(routine, loop, &change.step, &traced) && traced.count == 0)
        change.step = traced;
    return change;
}

static GArray *list_accesses(RoutineAnalysis *routine, guint32 loop, const Induction *induction)
{
    g_autoptr(GArray) own = flow_graph_own_operations(routine->graph, loop);
    GArray *accesses = g_array_new(FALSE, FALSE, sizeof(Access));

    for (guint i = 0; i < own->len; i++) {
        Access access = {index_at(own, i), graph_operation(routine->graph, index_at(own, i))};
        access.address = evaluation_address(induction->evaluation, access.index);
        if (access.address == NULL || access.operation->vector_bits == VECTOR_BITS_SCALABLE)
            continue;

        access.change = access.operation->is_gather ? (Change){CHANGE_LOADED}
                                                    : change_in(routine, loop, access.index);
        g_array_append_val(accesses, access);
    }
    return accesses;
}

static guint64 distance_between(const Access *from, const Access *to)
{
    return (guint64)to->address->constant - (guint64)from->address->constant;
}

/* Whether, in some iteration, the two come within so many bytes of each other. */
static gboolean come_near(const Access *first, const Access *second, guint64 bytes)
{
    if (!value_has_same_terms(first->address, second->address))
        return FALSE;

    guint64 step = magnitude_of(first->change.step.constant);
    guint64 apart = magnitude_of((gint64)distance_between(first, second)) % step;
    return MIN(apart, step - apart) < bytes;
}

static gboolean is_near_an_earlier(const Analysis *analysis, guint position, guint64 bytes)
{
    for (guint i = 0; i < position; i++) {
        if (has_known_step(&access_at(analysis, i)->change) &&
            come_near(access_at(analysis, position), access_at(analysis, i), bytes))
            return TRUE;
    }
    return FALSE;
}

/* An unrolled loop may reach one array through several registers, so this is over all that have
 * the step. */
static guint64 bytes_used_at_step(const Analysis *analysis, const Value *step)
{
    guint64 bytes = 0;
    for (guint i = 0; i < analysis->accesses->len; i++) {
        const Access *access = access_at(analysis, i);
        if (has_known_step(&access->change) && value_equals(&access->change.step, step) &&
            !is_near_an_earlier(analysis, i, 1))
            bytes += access->operation->access_size;
    }
    return bytes;
}

/* As the source has it, before the loop was unrolled. */
static guint64 stride_of(const Analysis *analysis, const Access *access)
{
    guint copies = 0;
    for (guint i = 0; i < analysis->accesses->len; i++) {
        copies += has_known_step(&access_at(analysis, i)->change) &&
                  value_has_same_terms(access_at(analysis, i)->address, access->address) &&
                  !is_near_an_earlier(analysis, i, CACHE_LINE);
    }
    return magnitude_of(access->change.step.constant) / MAX(copies, 1);
}

static gboolean is_loaded_in(const Evaluation *evaluation, const Value *base, gint64 offset)
{
    for (SymbolId id = 0; id < evaluation->symbols->len; id++) {
        const Symbol *symbol = evaluation_symbol(evaluation, id);
        const Value *address =
            symbol->kind == SYMBOL_LOAD ? evaluation_value(evaluation, symbol->inputs[0]) : NULL;
        if (address != NULL && address->constant == offset && value_has_same_terms(address, base))
            return TRUE;
    }
    return FALSE;
}

/* Every stride of an assumed-shape array is a variable, but all except the first are large. */
static gboolean steps_along_later_dimension(RoutineAnalysis *routine, guint32 loop,
                                            const Change *change)
{
    Value step;
    if (routine->build.language != LANGUAGE_FORTRAN || routine->build.compiler != COMPILER_GCC ||
        change->kind != CHANGE_BY_STEP ||
        !routine_analysis_trace_step(routine, loop, &change->step, &step) || step.count != 1)
        return FALSE;

    const Symbol *stride = evaluation_symbol(routine->whole, step.terms[0].symbol);
    if (stride->kind != SYMBOL_LOAD)
        return FALSE;

    const Value *field = evaluation_value(routine->whole, stride->inputs[0]);
    guint64 offset = (guint64)field->constant - FIRST_STRIDE_OFFSET;
    return offset > 0 && offset % DIMENSION_SIZE == 0 &&
           offset / DIMENSION_SIZE < MOST_DIMENSIONS &&
           is_loaded_in(routine->whole, field, FIRST_STRIDE_OFFSET) &&
           is_loaded_in(routine->whole, field, 0);
}

static gboolean is_small_step(const Change *change)
{
    return has_known_step(change) && magnitude_of(change->step.constant) <= CACHE_LINE / 2;
}

/* The nearest loop around this one that takes the access to the next element; or NO_ID. */
static guint32 find_orderly_loop(const Analysis *analysis, const Access *access)
{
    RoutineAnalysis *routine = analysis->routine;
    gboolean is_assumed_shape =
        steps_along_later_dimension(routine, analysis->loop, &access->change);
    guint32 outer = graph_loop(routine->graph, analysis->loop)->parent;

    for (guint level = 0; outer != NO_ID && level < MOST_OUTER_LOOPS; level++) {
        Change change = change_in(routine, outer, access->index);
        if (is_small_step(&change) || (is_assumed_shape && change.kind == CHANGE_BY_STEP &&
                                       !steps_along_later_dimension(routine, outer, &change)))
            return outer;
        outer = graph_loop(routine->graph, outer)->parent;
    }
    return NO_ID;
}

/* Whether an access that is in order now would not be, if `outer` were innermost. */
static gboolean would_spoil_another(const Analysis *analysis, guint32 outer)
{
    for (guint i = 0; i < analysis->accesses->len; i++) {
        const Access *access = access_at(analysis, i);
        if (access->change.kind != CHANGE_BY_STEP)
            continue;

        Change change = change_in(analysis->routine, outer, access->index);
        if (change.kind != CHANGE_NONE && !is_small_step(&change) &&
            find_orderly_loop(analysis, access) == NO_ID)
            return TRUE;
    }
    return FALSE;
}

/* In a matrix product, one outer loop suits a load and another the store. The store's is better:
 * with the other innermost, the store would become a sum, which is not vectorised. */
static gboolean suggests_better_order(const Analysis *analysis, const Access *access,
                                      guint32 orderly_loop, const MachineLoop *result)
{
    return result->stride_kind == STRIDE_WRONG_ORDER && access->operation->stores &&
           orderly_loop != NO_ID && orderly_loop != result->orderly_loop &&
           !would_spoil_another(analysis, orderly_loop);
}

static void note_stride(const Analysis *analysis, const Access *access, guint32 orderly_loop,
                        MachineLoop *result)
{
    StrideKind kind = STRIDE_SPARSE;
    if (result->stride_kind != STRIDE_NONE && result->stride_kind != STRIDE_SPARSE &&
        !suggests_better_order(analysis, access, orderly_loop, result))
        return;

    if (orderly_loop != NO_ID)
        kind =
            would_spoil_another(analysis, orderly_loop) ? STRIDE_TRANSPOSING : STRIDE_WRONG_ORDER;
    if (kind == STRIDE_TRANSPOSING &&
        graph_loop(analysis->routine->graph, analysis->loop)->depth >= DEPTH_OF_TILES)
        return;

    result->stride_kind = kind;
    result->stride = has_known_step(&access->change) ? stride_of(analysis, access) : 0;
    result->orderly_loop = orderly_loop;
}

static void classify_known_step(const Analysis *analysis, const Access *access, MachineLoop *result)
{
    guint64 step = magnitude_of(access->change.step.constant);
    guint64 used = bytes_used_at_step(analysis, &access->change.step);

    if (used * ORDERLY_PART >= step) {
        result->traits |= access->operation->loads ? LOOP_READS_IN_ORDER : 0;
        result->traits |= access->operation->stores ? LOOP_WRITES_IN_ORDER : 0;
        return;
    }

    result->traits |= LOOP_HAS_GAPS;
    if (used * STRIDED_PART <= step && access->operation->access_size < CACHE_LINE &&
        stride_of(analysis, access) >= CACHE_LINE)
        note_stride(analysis, access, find_orderly_loop(analysis, access), result);
}

/* A step that is a variable may well be one element. It is large if another loop takes that. */
static void classify(const Analysis *analysis, const Access *access, MachineLoop *result)
{
    if (access->change.kind == CHANGE_NONE)
        return;
    if (operation_is_divide(access->operation))
        result->traits |= LOOP_LOADS_IN_DIVIDE;
    if (has_known_step(&access->change)) {
        classify_known_step(analysis, access, result);
        return;
    }

    gboolean has_step = access->change.kind == CHANGE_BY_STEP;
    result->traits |= has_step ? LOOP_HAS_UNKNOWN_STEP : LOOP_HAS_INDIRECT_ACCESS;
    if (access->operation->is_gather ||
        (!has_step && !induction_is_in_next_row(analysis->induction, access->address)))
        return;

    guint32 orderly_loop = find_orderly_loop(analysis, access);
    if (orderly_loop != NO_ID)
        note_stride(analysis, access, orderly_loop, result);
}

/* Whether the load reads what the store has written in an earlier iteration. */
static gboolean feeds(const Access *store, const Access *load)
{
    Value distance = *store->address;
    if (store->change.kind > CHANGE_BY_STEP || !value_add(&distance, load->address, -1))
        return FALSE;

    for (gint64 iterations = 1; iterations <= LONGEST_DEPENDENCE; iterations++) {
        Value passed = {0};
        if (value_add(&passed, &store->change.step, iterations) && value_equals(&passed, &distance))
            return TRUE;
    }
    return FALSE;
}

static void find_dependences(const Analysis *analysis, const Access *store, MachineLoop *result)
{
    gboolean stays = store->change.kind == CHANGE_NONE;
    gboolean is_float = (store->operation->reads & ~GENERAL_REGISTERS) != 0;
    if (stays && is_float)
        result->traits |= LOOP_SUMS_IN_MEMORY;

    for (guint i = 0; i < analysis->accesses->len; i++) {
        if (access_at(analysis, i)->operation->loads && feeds(store, access_at(analysis, i)))
            result->traits |= LOOP_HAS_RECURRENCE;
    }
}

void accesses_analyse(RoutineAnalysis *routine, guint32 loop, MachineLoop *result)
{
    const Induction *induction = routine_analysis_induction(routine, loop);
    g_autoptr(GArray) accesses = list_accesses(routine, loop, induction);
    Analysis analysis = {routine, loop, induction, accesses};

    if (accesses->len > MOST_ACCESSES) {
        result->traits &= ~LOOP_WAS_ANALYSED;
        return;
    }

    for (guint i = 0; i < accesses->len; i++) {
        classify(&analysis, access_at(&analysis, i), result);
        if (access_at(&analysis, i)->operation->stores)
            find_dependences(&analysis, access_at(&analysis, i), result);
    }
}
