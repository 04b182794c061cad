#include "binary/loops/evaluation.h"

enum {
    /* How far back to look for a load from the same address. */
    RECENT_SYMBOLS = 64,
};

/* One operation, as it is being run. */
typedef struct {
    Evaluation *evaluation;
    ValueId *state;
    const Operation *operation;
    Variable slot;
    ValueId address;
} Step;

static ValueId add_value(Evaluation *evaluation, Value value)
{
    g_array_append_val(evaluation->values, value);
    return evaluation->values->len - 1;
}

static ValueId add_symbol(Evaluation *evaluation, Symbol symbol)
{
    g_array_append_val(evaluation->symbols, symbol);
    return add_value(evaluation, value_of_symbol(evaluation->symbols->len - 1));
}

static ValueId add_unknown(Evaluation *evaluation)
{
    return add_symbol(evaluation, (Symbol){SYMBOL_UNKNOWN});
}

static gboolean are_equal(const Evaluation *evaluation, ValueId first, ValueId second)
{
    return first == second ||
           value_equals(evaluation_value(evaluation, first), evaluation_value(evaluation, second));
}

static void mark_used(Evaluation *evaluation, ValueId id)
{
    const Value *value = evaluation_value(evaluation, id);
    for (guint i = 0; i < value->count; i++)
        evaluation_symbol(evaluation, value->terms[i].symbol)->is_used = TRUE;
}

static ValueId load_from(Evaluation *evaluation, ValueId address)
{
    guint count = evaluation->symbols->len;
    for (SymbolId id = count - MIN(count, RECENT_SYMBOLS); id < count; id++) {
        const Symbol *symbol = evaluation_symbol(evaluation, id);
        if (symbol->kind == SYMBOL_LOAD && are_equal(evaluation, symbol->inputs[0], address))
            return add_value(evaluation, value_of_symbol(id));
    }
    return add_symbol(evaluation, (Symbol){SYMBOL_LOAD, 1, {address}});
}

static ValueId read_place(const Step *step, Register place)
{
    if (place < GENERAL_REGISTER_COUNT)
        return step->state[place];
    if (place == THE_MEMORY_OPERAND && step->slot != NO_ID)
        return step->state[step->slot];
    if (place == THE_MEMORY_OPERAND && step->address != NO_ID)
        return load_from(step->evaluation, step->address);
    return place == NO_REGISTER ? add_value(step->evaluation, (Value){0})
                                : add_unknown(step->evaluation);
}

static ValueId evaluate(const Step *step, Formula formula)
{
    Evaluation *evaluation = step->evaluation;
    ValueId base = read_place(step, formula.base);
    ValueId index = read_place(step, formula.index);

    if (formula.factor != NO_REGISTER) {
        ValueId factor = read_place(step, formula.factor);
        mark_used(evaluation, index);
        mark_used(evaluation, factor);
        index = add_symbol(evaluation, (Symbol){SYMBOL_PRODUCT, 2, {index, factor}});
        formula.scale = 1;
    }

    Value sum = {formula.offset};
    if (value_add(&sum, evaluation_value(evaluation, base), 1) &&
        value_add(&sum, evaluation_value(evaluation, index), formula.scale))
        return add_value(evaluation, sum);
    return add_symbol(evaluation, (Symbol){SYMBOL_FUNCTION, 2, {base, index}});
}

static void add_input(Symbol *function, ValueId input)
{
    if (function->input_count < MOST_INPUTS)
        function->inputs[function->input_count++] = input;
    else
        function->kind = SYMBOL_UNKNOWN;
}

/* Of everything that the operation reads. */
static Symbol function_of_inputs(const Step *step)
{
    const Operation *operation = step->operation;
    gboolean is_known = operation->flow != FLOW_CALL &&
                        ((operation->reads | operation->writes) & ~GENERAL_REGISTERS) == 0;
    Symbol function = {is_known ? SYMBOL_FUNCTION : SYMBOL_UNKNOWN};

    for (RegisterSet rest = operation->reads & GENERAL_REGISTERS; rest != 0;)
        add_input(&function, step->state[register_set_take(&rest)]);
    if (operation->loads && is_known)
        add_input(&function, read_place(step, THE_MEMORY_OPERAND));
    if (operation->reads_flags)
        add_input(&function, step->state[THE_FLAGS]);
    return function;
}

static void write_results(const Step *step, const Symbol *function)
{
    Evaluation *evaluation = step->evaluation;
    const Operation *operation = step->operation;
    gboolean is_assignment = operation->assigned != NO_REGISTER;
    ValueId assigned = is_assignment ? evaluate(step, operation->assignment) : NO_ID;

    if (operation->writes_back)
        step->state[operation->memory.base] = evaluate(step, operation->write_back);
    if (operation->writes_flags)
        step->state[THE_FLAGS] = add_symbol(evaluation, *function);

    for (RegisterSet rest = operation->writes & GENERAL_REGISTERS; rest != 0;) {
        Register written = register_set_take(&rest);
        step->state[written] =
            written == operation->assigned ? assigned : add_symbol(evaluation, *function);
    }
    if (operation->stores && step->slot != NO_ID)
        step->state[step->slot] = is_assignment ? assigned : add_symbol(evaluation, *function);
}

static void run_operation(Evaluation *evaluation, ValueId *state, guint index)
{
    const Operation *operation = graph_operation(evaluation->graph, index);
    Step step = {evaluation, state, operation, evaluation->variables->slots[index], NO_ID};

    if ((operation->loads || operation->stores) && step.slot == NO_ID) {
        step.address = evaluate(&step, operation->memory);
        mark_used(evaluation, step.address);
        id_map_set(evaluation->addresses, index, step.address);
    }

    Symbol function = function_of_inputs(&step);
    if (operation->flow == FLOW_BRANCH)
        id_map_set(evaluation->operands, index, add_symbol(evaluation, function));
    if (operation->work == WORK_INTEGER_DIVIDE)
        id_map_set(evaluation->operands, index, read_place(&step, operation->divisor));

    gboolean only_sums = operation->assigned != NO_REGISTER || operation->writes == 0;
    if (!only_sums || (operation->stores && step.slot == NO_ID)) {
        for (guint i = 0; i < function.input_count; i++)
            mark_used(evaluation, function.inputs[i]);
    }
    write_results(&step, &function);
}

static void forget_what_loop_writes(Evaluation *evaluation, ValueId *state, guint32 loop)
{
    const FlowGraph *graph = evaluation->graph;
    const GArray *blocks = graph_loop(graph, loop)->blocks;
    g_autofree gboolean *is_written = g_new0(gboolean, evaluation->variables->count);
    RegisterSet registers = 0;

    for (guint i = 0; i < blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, index_at(blocks, i));
        for (guint index = block->first; index < block->end; index++) {
            const Operation *operation = graph_operation(graph, index);
            registers |= operation->writes;
            registers |= operation->writes_back ? register_set_of(operation->memory.base) : 0;
            if (operation->stores && evaluation->variables->slots[index] != NO_ID)
                is_written[evaluation->variables->slots[index]] = TRUE;
        }
    }

    for (Variable variable = 0; variable < evaluation->variables->count; variable++) {
        if (variable == THE_FLAGS || is_written[variable] ||
            (variable < GENERAL_REGISTER_COUNT && (registers & register_set_of(variable))))
            state[variable] = add_unknown(evaluation);
    }
}

/* Returns `state`, or a copy of `other` if that is NULL. */
static ValueId *merge(Evaluation *evaluation, ValueId *state, const ValueId *other)
{
    if (state == NULL)
        return g_memdup2(other, evaluation->variables->count * sizeof *other);

    for (Variable variable = 0; variable < evaluation->variables->count; variable++) {
        if (!are_equal(evaluation, state[variable], other[variable]))
            state[variable] = add_unknown(evaluation);
    }
    return state;
}

/* The outermost loop that is left on the way from one block to another; or NO_ID. */
static guint32 loop_left(const Evaluation *evaluation, guint32 from, guint32 to)
{
    const FlowGraph *graph = evaluation->graph;
    guint32 left = NO_ID;

    for (guint32 loop = graph_block(graph, from)->loop; !flow_graph_holds(graph, loop, to);
         loop = graph_loop(graph, loop)->parent)
        left = loop;
    return left;
}

/* The two registers that are equal whenever this edge is taken; or none. */
static RegisterSet equal_on_edge(const FlowGraph *graph, guint32 from, guint32 to)
{
    const BasicBlock *block = graph_block(graph, from);
    const Operation *branch = graph_operation(graph, block->end - 1);
    gboolean is_taken =
        branch->target == graph_operation(graph, graph_block(graph, to)->first)->address;
    RegisterSet written = 0;
    if (branch->condition != (is_taken ? CONDITION_EQUAL : CONDITION_UNEQUAL))
        return 0;

    for (guint index = block->end - 1; index-- > block->first;) {
        const Operation *test = graph_operation(graph, index);
        if (test->writes_flags)
            return test->compares_registers && (test->reads & written) == 0 ? test->reads : 0;
        written |= test->writes | (test->writes_back ? register_set_of(test->memory.base) : 0);
    }
    return 0;
}

/* An inner loop's counter ends at its limit, and the outer loop may go on from there. */
static void leave_loop(Evaluation *evaluation, ValueId *state, guint32 loop, guint32 from,
                       guint32 to)
{
    RegisterSet equal = equal_on_edge(evaluation->graph, from, to) & GENERAL_REGISTERS;
    forget_what_loop_writes(evaluation, state, loop);
    if (__builtin_popcountll(equal) != 2)
        return;

    Register first = register_set_take(&equal);
    Register second = register_set_take(&equal);
    if (state[first] == evaluation->exits[from][first])
        state[second] = state[first];
    else
        state[first] = state[second];
}

static ValueId *merge_edge(Evaluation *evaluation, ValueId *state, guint32 from, guint32 to)
{
    guint32 left = evaluation->loop != NO_ID ? loop_left(evaluation, from, to) : NO_ID;
    g_autofree ValueId *arriving = merge(evaluation, NULL, evaluation->exits[from]);
    if (left != NO_ID)
        leave_loop(evaluation, arriving, left, from, to);
    return merge(evaluation, state, arriving);
}

/* From the predecessors that have been run. NULL if there are none. */
static ValueId *state_on_entering(Evaluation *evaluation, guint32 block)
{
    const GArray *predecessors = graph_block(evaluation->graph, block)->predecessors;
    ValueId *state = NULL;

    for (guint i = 0; i < predecessors->len; i++) {
        if (evaluation->exits[index_at(predecessors, i)] != NULL)
            state = merge_edge(evaluation, state, index_at(predecessors, i), block);
    }
    return state;
}

static void run_block(Evaluation *evaluation, guint32 index)
{
    const BasicBlock *block = graph_block(evaluation->graph, index);
    ValueId *state = state_on_entering(evaluation, index);

    if (state == NULL) {
        state = g_new0(ValueId, evaluation->variables->count);
        for (Variable variable = 0; variable < evaluation->variables->count; variable++)
            state[variable] = variable;
    }
    if (evaluation->loop == NO_ID && block->loop != NO_ID &&
        graph_loop(evaluation->graph, block->loop)->header == index)
        forget_what_loop_writes(evaluation, state, block->loop);

    for (guint operation = block->first; operation < block->end; operation++)
        run_operation(evaluation, state, operation);
    evaluation->exits[index] = state;
}

Evaluation *evaluation_new(const FlowGraph *graph, const Variables *variables, guint32 loop)
{
    Evaluation *evaluation = g_new(Evaluation, 1);
    *evaluation = (Evaluation){
        .graph = graph,
        .variables = variables,
        .loop = loop,
        .symbols = g_array_new(FALSE, FALSE, sizeof(Symbol)),
        .values = g_array_new(FALSE, FALSE, sizeof(Value)),
        .addresses = id_map_new(),
        .operands = id_map_new(),
        .exits = g_new0(ValueId *, graph->blocks->len),
    };

    /* So a variable's number is also the id of its value at the start. */
    for (Variable variable = 0; variable < variables->count; variable++)
        add_symbol(evaluation, (Symbol){SYMBOL_START});

    const GArray *blocks = loop != NO_ID ? graph_loop(graph, loop)->blocks : NULL;
    for (guint i = 0; i < (blocks != NULL ? blocks->len : graph->blocks->len); i++)
        run_block(evaluation, blocks != NULL ? index_at(blocks, i) : i);
    if (loop != NO_ID)
        evaluation->end = state_on_entering(evaluation, graph_loop(graph, loop)->header);
    return evaluation;
}

void evaluation_free(Evaluation *evaluation)
{
    for (guint i = 0; i < evaluation->graph->blocks->len; i++)
        g_free(evaluation->exits[i]);
    g_free(evaluation->exits);
    g_free(evaluation->end);
    id_map_free(evaluation->operands);
    id_map_free(evaluation->addresses);
    g_array_unref(evaluation->values);
    g_array_unref(evaluation->symbols);
    g_free(evaluation);
}

static const Value *look_up(const Evaluation *evaluation, const IdMap *map, guint operation)
{
    ValueId id = id_map_get(map, operation);
    return id != NO_ID ? evaluation_value(evaluation, id) : NULL;
}

const Value *evaluation_address(const Evaluation *evaluation, guint operation)
{
    return look_up(evaluation, evaluation->addresses, operation);
}

const Value *evaluation_operand(const Evaluation *evaluation, guint operation)
{
    return look_up(evaluation, evaluation->operands, operation);
}
