#include "binary/loops/loop_traits.h"

#include "binary/loops/accesses.h"
#include "binary/loops/reductions.h"

enum {
    /* A loop in which fewer of the instructions handle vectors is scalar. */
    SMALLEST_VECTOR_PART = 8,

    /* A processor gets through about so many instructions while one addition waits for another. */
    INSTRUCTIONS_PER_ADDITION = 8,
    ELEMENTS_OF_SCALABLE_VECTOR = 4,
};

typedef struct {
    RoutineAnalysis *routine;
    guint32 loop;
    GArray *own;
} Body;

static const Operation *operation_in(const Body *body, guint position)
{
    return graph_operation(body->routine->graph, index_at(body->own, position));
}

static MixClass class_of(const Operation *operation)
{
    if (operation->flow != FLOW_ON)
        return MIX_BRANCH;
    if (operation_is_divide(operation))
        return MIX_DIVIDE;
    if (operation_is_arithmetic(operation))
        return operation->vector_bits > 0 ? MIX_VECTOR : MIX_SCALAR;
    return operation->loads || operation->stores ? MIX_MEMORY : MIX_OTHER;
}

typedef struct {
    guint count;
    guint widest;
} Vectors;

static void count_vector(Vectors *vectors, const Operation *operation)
{
    vectors->count += operation->vector_bits > 0;
    vectors->widest = MAX(vectors->widest, operation->vector_bits);
}

/* That of its arithmetic or, in a loop that has none, of what it copies. */
static guint find_vector_bits(const Body *body)
{
    Vectors arithmetic = {0};
    Vectors accesses = {0};
    guint scalar_count = 0;

    for (guint i = 0; i < body->own->len; i++) {
        const Operation *operation = operation_in(body, i);
        if (operation_is_arithmetic(operation)) {
            count_vector(&arithmetic, operation);
            scalar_count += operation->vector_bits == 0;
        } else if ((operation->loads || operation->stores) &&
                   !variables_is_in_frame(body->routine->variables, operation)) {
            count_vector(&accesses, operation);
        }
    }

    if (scalar_count > arithmetic.count ||
        (arithmetic.count + accesses.count) * SMALLEST_VECTOR_PART < body->own->len)
        return 0;
    return arithmetic.count > 0 ? arithmetic.widest : accesses.widest;
}

static LoopTraits traits_of_call(const Operation *call)
{
    static const LoopTraits traits[] = {
        [CALLEE_OTHER] = LOOP_CALLS_OTHERS,
        [CALLEE_MATHS] = LOOP_CALLS_MATHS,
        [CALLEE_SQUARE_ROOT] = LOOP_SETS_ERRNO,
        [CALLEE_VECTOR] = LOOP_CALLS_VECTOR_MATHS,
    };
    return traits[call->callee];
}

static LoopTraits traits_of(const Operation *operation)
{
    LoopTraits traits = operation->is_avx ? LOOP_USES_AVX : 0;
    traits |= operation->flow == FLOW_CALL ? traits_of_call(operation) : 0;
    traits |= operation->work == WORK_DIVIDE ? LOOP_DIVIDES_FLOATS : 0;
    traits |= operation->work == WORK_INTEGER_DIVIDE ? LOOP_DIVIDES_INTEGERS : 0;
    traits |= operation->work == WORK_ROOT ? LOOP_TAKES_ROOTS : 0;
    traits |= operation->work == WORK_X87 ? LOOP_USES_X87 : 0;
    return traits;
}

static gboolean guards_square_root(const FlowGraph *graph, const BasicBlock *block)
{
    for (guint i = 0; i < block->successors->len; i++) {
        const BasicBlock *next = graph_block(graph, index_at(block->successors, i));
        for (guint index = next->first; index < next->end; index++) {
            if (graph_operation(graph, index)->callee == CALLEE_SQUARE_ROOT)
                return TRUE;
        }
    }
    return FALSE;
}

/* The path that calls sqrt() may have a copy of the exit. */
static LoopTraits traits_of_control(const Body *body, const Induction *induction,
                                    gboolean sets_errno)
{
    const FlowGraph *graph = body->routine->graph;
    const GArray *blocks = graph_loop(graph, body->loop)->blocks;
    guint exits = 0;
    gboolean is_counted = TRUE;
    LoopTraits traits = 0;

    for (guint i = 0; i < blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, index_at(blocks, i));
        const Value *condition = evaluation_operand(induction->evaluation, block->end - 1);

        if (flow_graph_is_exit(graph, body->loop, index_at(blocks, i))) {
            exits++;
            is_counted &=
                condition != NULL && induction_change(induction, condition).kind == CHANGE_COMPUTED;
        } else if (block->successors->len > 1 && !guards_square_root(graph, block)) {
            traits |= LOOP_HAS_BRANCHES;
        }
    }
    return traits | ((exits == 1 || (exits > 1 && sets_errno)) && is_counted ? LOOP_IS_COUNTED : 0);
}

static gboolean is_written_in(const Body *body, Register place, Variable slot)
{
    for (guint i = 0; i < body->own->len; i++) {
        const Operation *operation = operation_in(body, i);
        if ((operation->writes & register_set_of(place)) ||
            (operation->stores && slot != NO_ID &&
             body->routine->variables->slots[index_at(body->own, i)] == slot))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_fixed_divisor(const Body *body, const Induction *induction, guint index)
{
    const Operation *divide = graph_operation(body->routine->graph, index);
    const Value *value = divide->work == WORK_INTEGER_DIVIDE
                             ? evaluation_operand(induction->evaluation, index)
                             : evaluation_address(induction->evaluation, index);

    if (value != NULL)
        return induction_change(induction, value).kind == CHANGE_NONE;
    return divide->divisor != NO_REGISTER &&
           !is_written_in(body, divide->divisor, body->routine->variables->slots[index]);
}

static LoopTraits traits_of_divisors(const Body *body, const Induction *induction)
{
    LoopTraits traits = 0;

    for (guint i = 0; i < body->own->len; i++) {
        if (!operation_is_divide(operation_in(body, i)))
            continue;
        if (!has_fixed_divisor(body, induction, index_at(body->own, i)))
            return 0;
        traits = LOOP_HAS_FIXED_DIVISOR;
    }
    return traits;
}

static guint widest_operation(const Body *body)
{
    Vectors vectors = {0};
    for (guint i = 0; i < body->own->len; i++) {
        const Operation *operation = operation_in(body, i);
        if (operation_is_arithmetic(operation) ||
            (operation->work == WORK_COPY && operation->loads &&
             !variables_is_in_frame(body->routine->variables, operation)))
            count_vector(&vectors, operation);
    }
    return vectors.widest;
}

/* However wide its other work, a loop is scalar if the additions of its sum set its pace. */
static void add_reductions(const Body *body, MachineLoop *result)
{
    Reductions reductions = reductions_find(body->routine, body->loop);
    guint widest = widest_operation(body);
    guint additions = reductions.scalar_additions *
                      (widest == VECTOR_BITS_SCALABLE ? ELEMENTS_OF_SCALABLE_VECTOR : 1);

    result->traits |= reductions.has_recurrence ? LOOP_HAS_RECURRENCE : 0;

    /* A scalar loop may still keep two of its sums in one vector. */
    if (additions == 0 && (!reductions.has_sum || result->vector_bits > 0)) {
        result->traits &= ~LOOP_SUMS_IN_MEMORY;
        return;
    }

    result->traits |= LOOP_HAS_REDUCTION | (reductions.has_extreme ? LOOP_TAKES_EXTREME : 0);
    if (widest > 0 && additions > 1 && additions * INSTRUCTIONS_PER_ADDITION >= body->own->len) {
        result->traits |= LOOP_SUMS_VECTORS;
        result->vector_bits = 0;
    }
}

static void add_data_flow(const Body *body, const Induction *induction, MachineLoop *result)
{
    result->traits |= LOOP_WAS_ANALYSED;
    result->traits |= induction->has_recurrence ? LOOP_HAS_RECURRENCE : 0;
    result->traits |= induction->has_sum ? LOOP_HAS_INTEGER_SUM : 0;
    result->traits |= traits_of_control(body, induction, result->traits & LOOP_SETS_ERRNO);
    result->traits |= traits_of_divisors(body, induction);
    accesses_analyse(body->routine, body->loop, result);
    add_reductions(body, result);
}

MachineLoop loop_traits_find(RoutineAnalysis *routine, guint32 loop, gboolean was_sampled)
{
    const FlowGraph *graph = routine->graph;
    const GraphLoop *shape = graph_loop(graph, loop);
    g_autoptr(GArray) own = flow_graph_own_operations(graph, loop);
    Body body = {routine, loop, own};
    MachineLoop result = {
        .parent = shape->parent,
        .header = graph_operation(graph, graph_block(graph, shape->header)->first)->address,
        .vector_bits = find_vector_bits(&body),
        .orderly_loop = NO_ID,
    };

    for (guint i = 0; i < own->len; i++) {
        result.mix[class_of(operation_in(&body, i))] +=
            operation_in(&body, i)->work != WORK_PADDING;
        result.traits |= traits_of(operation_in(&body, i));
    }

    gboolean is_wanted =
        was_sampled && !shape->has_inner_loops && routine->build.optimisation != OPTIMISATION_NONE;
    const Induction *induction = is_wanted ? routine_analysis_induction(routine, loop) : NULL;
    if (induction != NULL)
        add_data_flow(&body, induction, &result);
    return result;
}
