#include "features/openmp/openmp_stacks.h"

#include "query/transforms/transform.h"

typedef struct {
    StackId base;   /* What a callee of the program's would stand on. */
    StackId region; /* Up to the body of the innermost parallel region, or NO_ID. */

    /* Where the program's last frame is one that the collector has put in: its body. Or NO_ID. */
    FunctionId launched;
    gboolean is_in_runtime; /* Nothing of the program's has been called since it was entered. */
    gboolean is_for_gcc;    /* It was entered by gcc's code, whose every task has such a frame. */
} Fold;

typedef struct {
    Code *code;
    FrameId runtime_marker;
    gboolean *is_region; /* By function. */
} Folding;

static void add_runtime_marker(Code *code)
{
    FrameId frame = code_add_marker(code, MARKER_RUNTIME);
    Function function = {.name = marker_name(MARKER_RUNTIME),
                         .module = code_frame(code, frame)->module};
    code_name_frame(code, frame, &(Site){code_add_function(code, &function)}, 1);
}

/* LLVM's runtime offers libgomp's functions too. */
static gboolean is_of_gcc_interface(const Code *code, const Module *runtime, FrameId frame)
{
    const char *name = code_function(code, code_outermost_site(code, frame)->function)->name;
    return g_str_has_prefix(runtime->name, "libgomp") || g_str_has_prefix(name, "GOMP_parallel");
}

/* Instances of a template share their lines, and a body can be named after the wrong one. */
static gboolean is_within_owner(const Code *code, const Site *caller, const Function *body)
{
    const Function *function = code_function(code, caller->function);
    return function->name == body->owner || function->owner == body->owner ||
           (caller->file != NULL && caller->file == body->file && caller->line == body->line);
}

/* A body's frame at no line in particular, and with nothing inlined. */
static FrameId add_plain_frame(Code *code, FunctionId id)
{
    const Function *body = code_function(code, id);
    return code_add_source_frame(code, &(Site){id, body->file, body->line});
}

/* What a body stands on. The owner is missing after a tail call, above a task, and on a worker that
 * nothing links. */
static StackId base_of_body(Code *code, StackId base, FunctionId id)
{
    Function body = *code_function(code, id);
    const Site *caller = base != NO_ID ? code_stack_site(code, base) : NULL;

    if (caller != NULL && caller->function == id)
        return code_stack(code, base)->parent;
    if (body.owner == NULL || body.owner_id == NO_ID ||
        (caller != NULL && is_within_owner(code, caller, &body)))
        return base;
    return code_add_stack(
        code, base, code_add_source_frame(code, &(Site){body.owner_id, body.file, body.line}));
}

/* No call returns to there, so as a caller it is a frame that the collector has put in for a body.
 * An address whose routine is unknown is a routine of one byte. */
static gboolean is_first_instruction(const Frame *frame)
{
    return frame->address == frame->routine.start && frame->routine.end > frame->address + 1;
}

/* gcc turns a body that is the same as another into a jump to that one. */
static gboolean runs_launched_body(const Folding *folding, const Fold *fold, FunctionId id)
{
    gboolean is_region = folding->is_region[id];
    gboolean is_body = is_region || code_function(folding->code, id)->owner != NULL;
    gboolean may_be_new_task = fold->is_in_runtime && !fold->is_for_gcc && !is_region;
    return id == fold->launched || (fold->launched != NO_ID && is_body && !may_be_new_task);
}

/* The frame as a part of `id`, with what is inlined there. */
static FrameId frame_within(Code *code, FrameId frame, FunctionId id)
{
    if (code_outermost_site(code, frame)->function == id)
        return frame;

    const Function *body = code_function(code, id);
    ScopeId scope = code_add_scope(code, NO_ID, &(Site){id, body->file, body->line});
    for (guint depth = code_site_count(code, frame) - 1; depth > 0; depth--) {
        Site inlined = *code_site(code, frame, depth - 1);
        scope = code_add_scope(code, scope, &inlined);
    }
    return code_add_frame_of_scope(code, scope);
}

static StackId fold_body(const Folding *folding, Fold *fold, FrameId frame)
{
    Code *code = folding->code;
    FunctionId id = code_outermost_site(code, frame)->function;

    /* A thread takes up tasks wherever it waits, and they are no work of the waiting function. */
    gboolean is_task = fold->is_in_runtime && !folding->is_region[id] && fold->region != NO_ID;
    StackId base = base_of_body(code, is_task ? fold->region : fold->base, id);
    StackId shown = code_add_stack(code, base, frame);

    gboolean is_plain = is_task && is_first_instruction(code_frame(code, frame));
    fold->base = is_plain ? code_add_stack(code, base, add_plain_frame(code, id)) : shown;
    if (folding->is_region[id])
        fold->region = code_add_stack(code, base, add_plain_frame(code, id));
    return shown;
}

static StackId fold_program_frame(const Folding *folding, Fold *fold, FrameId frame)
{
    Code *code = folding->code;
    FunctionId id = code_outermost_site(code, frame)->function;
    gboolean is_entry = is_first_instruction(code_frame(code, frame));
    gboolean is_launch = is_entry && (fold->is_in_runtime || folding->is_region[id]);
    StackId shown = NO_ID;

    if (!is_entry && runs_launched_body(folding, fold, id)) {
        shown = fold->base = code_add_stack(code, code_stack(code, fold->base)->parent,
                                            frame_within(code, frame, fold->launched));
    } else if (is_launch || code_function(code, id)->owner != NULL) {
        shown = fold_body(folding, fold, frame);
    } else {
        shown = fold->base = code_add_stack(code, fold->base, frame);
    }

    fold->launched = is_launch ? id : NO_ID;
    fold->is_in_runtime = FALSE;
    fold->is_for_gcc = FALSE;
    return shown;
}

/* Returns the stack as it is shown. */
static StackId fold_frame(const Folding *folding, Fold *fold, FrameId frame)
{
    Code *code = folding->code;
    Marker marker = code_marker_at(code, frame);
    const Module *module = code_module(code, code_frame(code, frame)->module);

    if (marker == MARKER_BARRIER || marker == MARKER_IDLE)
        return code_add_stack(code, NO_ID, frame);
    if (marker == MARKER_LOCK)
        return code_add_stack(code, fold->base, frame);

    /* The system starts a runtime's threads, and is called by it to wait. */
    gboolean serves_runtime = fold->is_in_runtime && module->category == CATEGORY_SYSTEM;
    if (module->category == CATEGORY_OPENMP)
        fold->is_for_gcc |= is_of_gcc_interface(code, module, frame);
    else if (marker != MARKER_WORKER && !serves_runtime)
        return fold_program_frame(folding, fold, frame);

    if (fold->launched != NO_ID && folding->is_region[fold->launched])
        fold->base = fold->region;
    fold->is_in_runtime = TRUE;
    return code_add_stack(code, fold->base, folding->runtime_marker);
}

/* A region's place is the start of its body or, where the collector has not seen that, its fork. */
static gboolean *find_region_bodies(const Profile *profile)
{
    const Code *code = profile->code;
    gboolean *is_region = g_new0(gboolean, code->functions->len + 1);

    for (guint i = 0; i < profile->processes->len; i++) {
        const GArray *regions = profile_process(profile, i)->regions;
        for (guint j = 0; j < regions->len; j++) {
            FrameId place = g_array_index(regions, RegionTally, j).place;
            if (is_first_instruction(code_frame(code, place)))
                is_region[code_outermost_site(code, place)->function] = TRUE;
        }
    }
    return is_region;
}

static gboolean uses_openmp(const Code *code)
{
    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (code_module(code, id)->category == CATEGORY_OPENMP)
            return TRUE;
    }
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (code_function(code, id)->owner != NULL)
            return TRUE;
    }
    return FALSE;
}

static void fold_stacks(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *from = rewriting->from;
    g_autofree gboolean *is_region = find_region_bodies(rewriting->profile);
    Folding folding = {rewriting->to, code_add_marker(rewriting->to, MARKER_RUNTIME), is_region};
    g_autofree Fold *folds = g_new0(Fold, from->stacks->len + 1);

    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        folds[id] = stack->parent != NO_ID ? folds[stack->parent] : (Fold){NO_ID, NO_ID, NO_ID};
        rewritten[id] = fold_frame(&folding, &folds[id], stack->frame);
    }
}

static const Transform folding_transform = {fold_stacks};

/* After a tail call, the runtime sees a region forked from where its function was called. Folding
 * puts that function back. Maps the frame of each such call to a frame of the function. */
static IdMap *find_true_places(Profile *profile)
{
    Code *folded = code_copy_without_stacks(profile->code);
    g_autofree StackId *rewritten = g_new(StackId, profile->code->stacks->len);
    fold_stacks(&(Rewriting){profile, NULL, profile->code, folded}, rewritten);

    IdMap *places = id_map_new();
    for (StackId id = 0; id < folded->stacks->len; id++) {
        const Stack *stack = code_stack(folded, id);
        if (stack->parent != NO_ID && code_frame(folded, stack->frame)->kind == FRAME_SOURCE)
            id_map_set(
                places, code_stack(folded, stack->parent)->frame,
                code_add_source_frame(profile->code, code_outermost_site(folded, stack->frame)));
    }
    code_free(folded);
    return places;
}

static void correct_place(const IdMap *true_places, FrameId *place)
{
    if (id_map_get(true_places, *place) != NO_ID)
        *place = id_map_get(true_places, *place);
}

static void correct_places(Profile *profile)
{
    g_autoptr(IdMap) true_places = find_true_places(profile);

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        for (guint j = 0; j < process->regions->len; j++)
            correct_place(true_places, &g_array_index(process->regions, RegionTally, j).place);
        for (guint j = 0; j < process->members->len; j++)
            correct_place(true_places, &g_array_index(process->members, MemberTally, j).place);
    }
}

static gboolean is_inner_body(const Code *code, const Stack *stack)
{
    FunctionId id = code_outermost_site(code, stack->frame)->function;
    return code_function(code, id)->owner != NULL && stack->parent != NO_ID &&
           code_outermost_site(code, code_stack(code, stack->parent)->frame)->function == id;
}

/* clang makes a body into two routines, of which one calls the other. Both have hooks. */
static void count_bodies_once(const Code *code, const Process *process)
{
    for (SeriesWalk walk = {process}; series_walk_next(&walk);) {
        Series *series = walk.series;

        for (guint i = 0; metric_counts_calls(series->metric) && i < series_length(series); i++) {
            Sample calls = series_sample(series, i);
            calls.hits = 0;
            if (is_inner_body(code, code_stack(code, calls.stack)) && !series_is_summed(series))
                series_replace(series, i, calls);
        }
    }
}

void openmp_prepare_stacks(Profile *profile)
{
    if (!uses_openmp(profile->code))
        return;

    add_runtime_marker(profile->code);
    g_ptr_array_add(profile->runtime_transforms, (gpointer)&folding_transform);
    correct_places(profile);
    for (guint i = 0; i < profile->processes->len; i++)
        count_bodies_once(profile->code, profile_process(profile, i));
}
