#include "binary/loops/loop_lines.h"

enum {
    /* Naming is what takes time, so of a long loop only some instructions are named. */
    MOST_NAMED = 48,
};

/* Compilers give a few instructions of an inlined loop to its caller. */
#define OWNING_SHARE 0.66

typedef struct {
    ScopeId scope;
    gboolean controls; /* It ends an iteration, or the loop. */
    gboolean works;    /* It is surely of the body; a load or a copy can be from anywhere. */
} Mark;

static gboolean is_control(const FlowGraph *graph, guint32 loop, guint32 block, guint index)
{
    return index + 1 == graph_block(graph, block)->end &&
           (flow_graph_is_latch(graph, loop, block) || flow_graph_is_exit(graph, loop, block));
}

void loop_lines_add_frames(const FlowGraph *graph, Code *code, ModuleId module)
{
    g_autofree guint *sizes = g_new0(guint, graph->loops->len);
    for (guint32 i = 0; i < graph->blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, i);
        if (block->loop != NO_ID)
            sizes[block->loop] += block->end - block->first;
    }

    for (guint32 i = 0; i < graph->blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, i);
        for (guint index = block->first; block->loop != NO_ID && index < block->end; index++) {
            if (index % (sizes[block->loop] / MOST_NAMED + 1) == 0 || index == block->first ||
                is_control(graph, block->loop, i, index))
                code_add_frame(code, module, graph_operation(graph, index)->address);
        }
    }
}

typedef struct {
    const FlowGraph *graph;
    const Variables *variables;
    Code *code;
    RoutineLoops *routine;
} Search;

static gboolean does_work(const Search *search, const Operation *operation)
{
    return operation_is_arithmetic(operation) || operation->flow == FLOW_CALL ||
           (operation->stores && !variables_is_in_frame(search->variables, operation));
}

static ScopeId scope_at(const Search *search, guint64 address)
{
    FrameId frame = code_find_frame(search->code, search->routine->module, address);
    return frame != NO_ID ? code_frame(search->code, frame)->scope : NO_ID;
}

/* Of its own instructions that have a line, and of the loops right inside it. */
static GArray *list_marks(const Search *search, guint32 loop)
{
    const FlowGraph *graph = search->graph;
    const GArray *blocks = graph_loop(graph, loop)->blocks;
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));

    for (guint i = 0; i < blocks->len; i++) {
        const BasicBlock *block = graph_block(graph, index_at(blocks, i));
        const GraphLoop *inner = graph_loop(graph, block->loop);
        if (inner->parent == loop && inner->header == index_at(blocks, i))
            g_array_append_vals(
                marks, &(Mark){routine_loop(search->routine, block->loop)->scope, .works = TRUE},
                1);

        for (guint index = block->first; block->loop == loop && index < block->end; index++) {
            const Operation *operation = graph_operation(graph, index);
            Mark mark = {scope_at(search, operation->address),
                         is_control(graph, loop, index_at(blocks, i), index),
                         does_work(search, operation)};
            if (mark.scope != NO_ID && code_scope(search->code, mark.scope)->site.line > 0)
                g_array_append_val(marks, mark);
        }
    }
    return marks;
}

/* The line of `scope` in the same inlined call as `model`, or NULL if it is outside that call. */
static const Site *site_within(const Code *code, ScopeId scope, const Scope *model)
{
    while (code_scope(code, scope)->depth > model->depth)
        scope = code_scope(code, scope)->parent;

    const Scope *found = code_scope(code, scope);
    return found->parent == model->parent && found->site.function == model->site.function
               ? &found->site
               : NULL;
}

static gboolean holds_most(const Code *code, const GArray *marks, const Scope *model)
{
    guint count = 0;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        gboolean is_within = site_within(code, mark->scope, model) != NULL;
        if (mark->works && !is_within)
            return FALSE;
        count += is_within;
    }
    return count >= OWNING_SHARE * marks->len;
}

/* A line of the innermost inlined call that holds the loop. */
static ScopeId find_owner(const Code *code, const GArray *marks)
{
    ScopeId scope = g_array_index(marks, Mark, 0).scope;
    for (guint i = 0; i < marks->len; i++) {
        if (g_array_index(marks, Mark, i).controls)
            scope = g_array_index(marks, Mark, i).scope;
    }

    while (code_scope(code, scope)->parent != NO_ID &&
           !holds_most(code, marks, code_scope(code, scope)))
        scope = code_scope(code, scope)->parent;
    return scope;
}

/* 0 if it is elsewhere. */
static guint line_of(const Code *code, const Mark *mark, const Scope *owner)
{
    const Site *site = site_within(code, mark->scope, owner);
    return site != NULL && site->file == owner->site.file ? site->line : 0;
}

/* The branches of a loop are on its own line, unless the compiler has made them up. Then they have
 * any line of the body, and the first of those must do. */
static guint find_first_line(const Code *code, const GArray *marks, const Scope *owner)
{
    guint first_of_body = G_MAXUINT;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        guint line = line_of(code, mark, owner);
        if (line > 0 && (mark->works || mark->controls))
            first_of_body = MIN(first_of_body, line);
    }
    return first_of_body != G_MAXUINT ? first_of_body : owner->site.line;
}

static guint find_last_line(const Code *code, const GArray *marks, const Scope *owner)
{
    guint last = 0;
    for (guint i = 0; i < marks->len; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        if (mark->works || mark->controls)
            last = MAX(last, line_of(code, mark, owner));
    }
    return last;
}

static void place_loop(const Search *search, guint32 index)
{
    MachineLoop *loop = routine_loop(search->routine, index);
    g_autoptr(GArray) marks = list_marks(search, index);
    if (marks->len == 0) {
        loop->scope = scope_at(search, loop->header);
        return;
    }

    Scope owner = *code_scope(search->code, find_owner(search->code, marks));
    loop->last_line = MAX(loop->last_line, find_last_line(search->code, marks, &owner));
    owner.site.line = find_first_line(search->code, marks, &owner);
    loop->last_line = MAX(loop->last_line, owner.site.line);
    loop->scope = code_add_scope(search->code, owner.parent, &owner.site);
}

static gboolean are_in_one_call(const Code *code, const MachineLoop *first,
                                const MachineLoop *second)
{
    const Scope *a = code_scope(code, first->scope);
    const Scope *b = code_scope(code, second->scope);
    return a->parent == b->parent && a->site.function == b->site.function &&
           a->site.file == b->site.file;
}

void loop_lines_find(const FlowGraph *graph, const Variables *variables, Code *code,
                     RoutineLoops *routine)
{
    Search search = {graph, variables, code, routine};

    /* Inner loops come later, and are needed first. */
    for (guint32 index = routine->loops->len; index-- > 0;)
        place_loop(&search, index);

    for (guint32 index = routine->loops->len; index-- > 0;) {
        const MachineLoop *loop = routine_loop(routine, index);
        MachineLoop *parent = loop->parent != NO_ID ? routine_loop(routine, loop->parent) : NULL;
        if (parent != NULL && are_in_one_call(code, loop, parent))
            parent->last_line = MAX(parent->last_line, loop->last_line);
    }
}
