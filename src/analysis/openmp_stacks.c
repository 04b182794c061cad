#include "analysis/openmp_stacks.h"

typedef struct {
    StackId base;           /* What a callee of the program's would stand on. */
    gboolean is_in_runtime; /* Nothing of the program's has been called since it was entered. */
} Fold;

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

/* What starts a runtime's threads, and what it calls to wait. */
static gboolean serves_runtime(const Module *module)
{
    return (module->kind != MODULE_PROGRAM && module->kind != MODULE_LIBRARY &&
            module->kind != MODULE_ANONYMOUS) ||
           has_prefix_of(module->name,
                         (const char *[]){"libc.so", "libc-", "libpthread", "ld-", NULL});
}

/* A frame that was in no recorded stack. Its address only has to be its own. */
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

/* The owner is missing after a tail call, above a task, and on a worker that nothing links. */
static StackId add_body(Code *code, StackId base, LocationId location)
{
    FunctionId id = code_outermost_site(code, location)->function;
    Function body = *code_function(code, id);
    const Site *caller =
        base != NO_ID ? code_site(code, code_stack(code, base)->location, 0) : NULL;

    if (caller != NULL && caller->function == id)
        base = code_stack(code, base)->parent;
    else if (body.owner_id != NO_ID && (caller == NULL || !is_within_owner(code, caller, &body)))
        base = code_add_stack(code, base,
                              add_made_up_location(code, MARKER_COUNT + (guint64)id,
                                                   &(Site){body.owner_id, body.file, body.line}));
    return code_add_stack(code, base, location);
}

/* Returns the stack as it is shown. */
static StackId fold_frame(Code *code, Fold *fold, LocationId location, LocationId runtime_marker)
{
    Marker marker = code_marker_at(code, location);
    const Module *module = code_module(code, code_location(code, location)->module);

    if (marker == MARKER_BARRIER || marker == MARKER_IDLE)
        return code_add_stack(code, NO_ID, location);
    if (marker == MARKER_LOCK)
        return code_add_stack(code, fold->base, location);

    fold->is_in_runtime = marker == MARKER_WORKER || is_runtime(module) ||
                          (fold->is_in_runtime && serves_runtime(module));
    if (fold->is_in_runtime)
        return code_add_stack(code, fold->base, runtime_marker);

    if (code_function(code, code_outermost_site(code, location)->function)->owner != NULL)
        fold->base = add_body(code, fold->base, location);
    else
        fold->base = code_add_stack(code, fold->base, location);
    return fold->base;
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

void openmp_fold_stacks(Code *code)
{
    if (!uses_openmp(code))
        return;

    guint count = code->stacks->len;
    LocationId runtime_marker = add_runtime_marker(code);
    g_autofree Fold *folds = g_new0(Fold, count + 1);

    for (StackId id = 0; id < count; id++) {
        Stack stack = *code_stack(code, id);
        folds[id] = stack.parent != NO_ID ? folds[stack.parent] : (Fold){NO_ID, FALSE};
        StackId shown = fold_frame(code, &folds[id], stack.location, runtime_marker);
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
