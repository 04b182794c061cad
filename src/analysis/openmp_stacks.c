#include "analysis/openmp_stacks.h"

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
    LocationId runtime_marker;
    gboolean *is_region; /* By function. */
} Folding;

static gboolean has_prefix_of(const char *name, const char *const *prefixes)
{
    for (; *prefixes != NULL; prefixes++) {
        if (g_str_has_prefix(name, *prefixes))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_runtime(const Module *module)
{
    return has_prefix_of(module->name,
                         (const char *[]){"libgomp", "libomp.", "libomp-", "libiomp", NULL});
}

/* LLVM's runtime offers libgomp's functions too. */
static gboolean is_of_gcc_interface(const Code *code, const Module *runtime, LocationId location)
{
    const char *name = code_function(code, code_outermost_site(code, location)->function)->name;
    return g_str_has_prefix(runtime->name, "libgomp") || g_str_has_prefix(name, "GOMP_parallel");
}

/* What starts a runtime's threads, and what it calls to wait. */
static gboolean serves_runtime(const Module *module)
{
    return (module->kind != MODULE_PROGRAM && module->kind != MODULE_LIBRARY &&
            module->kind != MODULE_ANONYMOUS) ||
           has_prefix_of(module->name,
                         (const char *[]){"libc.so", "libc-", "libpthread", "ld-", NULL});
}

/* A frame that was in no recorded stack. Its address only has to be its own: the upper half is 0
 * for an owner, 1 for a plain frame, and more for a lent location. */
static LocationId add_made_up_location(Code *code, guint64 address, const Site *site)
{
    ModuleId markers = code_location(code, code_add_marker(code, MARKER_RUNTIME))->module;
    LocationId location = code_add_location(code, markers, address);
    if (code_location(code, location)->site_count == 0)
        code_add_site(code, location, site);
    return location;
}

static LocationId add_runtime_marker(Code *code)
{
    ModuleId markers = code_location(code, code_add_marker(code, MARKER_RUNTIME))->module;
    Function function = {.name = marker_name(MARKER_RUNTIME), .module = markers};
    return add_made_up_location(code, MARKER_RUNTIME, &(Site){code_add_function(code, &function)});
}

/* Instances of a template share their lines, and a body can be named after the wrong one. */
static gboolean is_within_owner(const Code *code, const Site *caller, const Function *body)
{
    const Function *function = code_function(code, caller->function);
    return function->name == body->owner || function->owner == body->owner ||
           (caller->file != NULL && caller->file == body->file && caller->line == body->line);
}

/* A body's frame at no line in particular, and with nothing inlined. */
static LocationId add_plain_frame(Code *code, FunctionId id)
{
    const Function *body = code_function(code, id);
    return add_made_up_location(code, id_pair(1, id), &(Site){id, body->file, body->line});
}

/* What a body stands on. The owner is missing after a tail call, above a task, and on a worker that
 * nothing links. */
static StackId base_of_body(Code *code, StackId base, FunctionId id)
{
    Function body = *code_function(code, id);
    const Site *caller =
        base != NO_ID ? code_site(code, code_stack(code, base)->location, 0) : NULL;

    if (caller != NULL && caller->function == id)
        return code_stack(code, base)->parent;
    if (body.owner == NULL || body.owner_id == NO_ID ||
        (caller != NULL && is_within_owner(code, caller, &body)))
        return base;
    return code_add_stack(code, base,
                          add_made_up_location(code, MARKER_COUNT + (guint64)id,
                                               &(Site){body.owner_id, body.file, body.line}));
}

/* No call returns to there, so as a caller it is a frame that the collector has put in for a body.
 * An address whose routine is unknown is a routine of one byte. */
static gboolean is_first_instruction(const Location *location)
{
    return location->address == location->routine.start &&
           location->routine.end > location->address + 1;
}

/* gcc turns a body that is the same as another into a jump to that one. */
static gboolean runs_launched_body(const Folding *folding, const Fold *fold, FunctionId id)
{
    gboolean is_region = folding->is_region[id];
    gboolean is_body = is_region || code_function(folding->code, id)->owner != NULL;
    gboolean may_be_new_task = fold->is_in_runtime && !fold->is_for_gcc && !is_region;
    return id == fold->launched || (fold->launched != NO_ID && is_body && !may_be_new_task);
}

/* The location as a part of `id`, with what is inlined there. */
static LocationId lend_location(Code *code, LocationId location, FunctionId id)
{
    if (code_outermost_site(code, location)->function == id)
        return location;

    ModuleId markers = code_location(code, code_add_marker(code, MARKER_RUNTIME))->module;
    LocationId copy = code_add_location(code, markers, id_pair(id + 2, location));
    if (code_location(code, copy)->site_count > 0)
        return copy;

    for (guint depth = 0; depth + 1 < code_location(code, location)->site_count; depth++) {
        Site inlined = *code_site(code, location, depth);
        code_add_site(code, copy, &inlined);
    }
    const Function *body = code_function(code, id);
    code_add_site(code, copy, &(Site){id, body->file, body->line});
    return copy;
}

static StackId fold_body(const Folding *folding, Fold *fold, LocationId location)
{
    Code *code = folding->code;
    FunctionId id = code_outermost_site(code, location)->function;

    /* A thread takes up tasks wherever it waits, and they are no work of the waiting function. */
    gboolean is_task = fold->is_in_runtime && !folding->is_region[id] && fold->region != NO_ID;
    StackId base = base_of_body(code, is_task ? fold->region : fold->base, id);
    StackId shown = code_add_stack(code, base, location);

    gboolean is_plain = is_task && is_first_instruction(code_location(code, location));
    fold->base = is_plain ? code_add_stack(code, base, add_plain_frame(code, id)) : shown;
    if (folding->is_region[id])
        fold->region = code_add_stack(code, base, add_plain_frame(code, id));
    return shown;
}

static StackId fold_program_frame(const Folding *folding, Fold *fold, LocationId location)
{
    Code *code = folding->code;
    FunctionId id = code_outermost_site(code, location)->function;
    gboolean is_entry = is_first_instruction(code_location(code, location));
    gboolean is_launch = is_entry && (fold->is_in_runtime || folding->is_region[id]);
    StackId shown = NO_ID;

    if (!is_entry && runs_launched_body(folding, fold, id)) {
        shown = fold->base = code_add_stack(code, code_stack(code, fold->base)->parent,
                                            lend_location(code, location, fold->launched));
    } else if (is_launch || code_function(code, id)->owner != NULL) {
        shown = fold_body(folding, fold, location);
    } else {
        shown = fold->base = code_add_stack(code, fold->base, location);
    }

    fold->launched = is_launch ? id : NO_ID;
    fold->is_in_runtime = FALSE;
    fold->is_for_gcc = FALSE;
    return shown;
}

/* Returns the stack as it is shown. */
static StackId fold_frame(const Folding *folding, Fold *fold, LocationId location)
{
    Code *code = folding->code;
    Marker marker = code_marker_at(code, location);
    const Module *module = code_module(code, code_location(code, location)->module);

    if (marker == MARKER_BARRIER || marker == MARKER_IDLE)
        return code_add_stack(code, NO_ID, location);
    if (marker == MARKER_LOCK)
        return code_add_stack(code, fold->base, location);

    if (is_runtime(module))
        fold->is_for_gcc |= is_of_gcc_interface(code, module, location);
    else if (marker != MARKER_WORKER && !(fold->is_in_runtime && serves_runtime(module)))
        return fold_program_frame(folding, fold, location);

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
            LocationId place = g_array_index(regions, RegionTally, j).place;
            if (is_first_instruction(code_location(code, place)))
                is_region[code_outermost_site(code, place)->function] = TRUE;
        }
    }
    return is_region;
}

static gboolean uses_openmp(const Code *code)
{
    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (is_runtime(code_module(code, id)))
            return TRUE;
    }
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (code_function(code, id)->owner != NULL)
            return TRUE;
    }
    return FALSE;
}

void openmp_fold_stacks(Profile *profile)
{
    Code *code = profile->code;
    if (!uses_openmp(code))
        return;

    guint count = code->stacks->len;
    LocationId runtime_marker = add_runtime_marker(code);
    g_autofree gboolean *is_region = find_region_bodies(profile);
    Folding folding = {code, runtime_marker, is_region};
    g_autofree Fold *folds = g_new0(Fold, count + 1);

    for (StackId id = 0; id < count; id++) {
        Stack stack = *code_stack(code, id);
        folds[id] = stack.parent != NO_ID ? folds[stack.parent] : (Fold){NO_ID, NO_ID, NO_ID};
        StackId shown = fold_frame(&folding, &folds[id], stack.location);
        g_array_append_val(code->folded_stacks, shown);
    }
}

static gboolean is_inner_body(const Code *code, const Stack *stack)
{
    FunctionId id = code_outermost_site(code, stack->location)->function;
    return code_function(code, id)->owner != NULL && stack->parent != NO_ID &&
           code_outermost_site(code, code_stack(code, stack->parent)->location)->function == id;
}

static void drop_calls_of_inner_bodies(const Code *code, GArray *tallies)
{
    for (guint i = 0; i < tallies->len; i++) {
        FlowTally *tally = &g_array_index(tallies, FlowTally, i);
        if (is_inner_body(code, code_stack(code, tally->stack)))
            tally->calls = 0;
    }
}

void openmp_count_bodies_once(Profile *profile)
{
    for (guint i = 0; i < profile->processes->len; i++) {
        const GPtrArray *threads = profile_process(profile, i)->threads;
        for (guint j = 0; j < threads->len; j++)
            drop_calls_of_inner_bodies(profile->code, ((const Thread *)threads->pdata[j])->calls);
    }
}
