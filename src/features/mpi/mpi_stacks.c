/* The transform that folds MPI's own frames into the call that the user made. */

#include "features/feature.h"
#include "model/mpi_names.h"
#include "query/transforms/transform.h"

/* What is known on the way from a stack's outermost frame inwards. */
typedef struct {
    StackId shown;
    StackId caller; /* As shown, of the frame that entered MPI. */
    ModuleId entry; /* That frame's module; NO_ID outside MPI. */
    gboolean is_named;
} Fold;

static FunctionId routine_at(const Code *code, FrameId frame)
{
    return code_outermost_site(code, frame)->function;
}

static gboolean is_of_mpi(const Code *code, FunctionId function)
{
    Site site = {function, code_function(code, function)->file};
    return code_site_category(code, &site) == CATEGORY_MPI;
}

static Category module_category_at(const Code *code, FrameId frame)
{
    return code_module(code, code_frame(code, frame)->module)->category;
}

static char *shown_name(const Code *code, FunctionId id)
{
    char *call = mpi_call_name(code_function(code, id)->name);
    return call != NULL ? call : g_strdup(MPI_LIBRARY_ROUTINE);
}

/* MPI's own libraries are better than a wrapper, and of those the C library, whose name sorts
 * before its bindings'. Within a module, the best is the one that add_shown_routines() has made. */
static gboolean stands_better_for(const char *name, const Code *code, FunctionId id,
                                  FunctionId other)
{
    const Function *function = code_function(code, id);
    const Module *own = code_module(code, function->module);
    const Module *others = code_module(code, code_function(code, other)->module);

    if ((own->category == CATEGORY_MPI) != (others->category == CATEGORY_MPI))
        return own->category == CATEGORY_MPI;
    if (own != others)
        return strcmp(own->name, others->name) < 0;
    return function->file == NULL && strcmp(function->name, name) == 0;
}

/* Maps each name that is shown to one of the routines that go by it. */
static GHashTable *choose_routines(const Code *code)
{
    GHashTable *chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (!is_of_mpi(code, id))
            continue;
        g_autofree char *name = shown_name(code, id);
        gpointer best = NULL;
        if (!g_hash_table_lookup_extended(chosen, name, NULL, &best) ||
            stands_better_for(name, code, id, GPOINTER_TO_UINT(best)))
            g_hash_table_insert(chosen, g_steal_pointer(&name), GUINT_TO_POINTER(id));
    }
    return chosen;
}

/* A transform cannot add routines, so they are made beforehand. */
static void add_shown_routines(Code *code)
{
    g_autoptr(GHashTable) chosen = choose_routines(code);

    for (FunctionId id = 0, count = code->functions->len; id < count; id++) {
        g_autofree char *name = is_of_mpi(code, id) ? shown_name(code, id) : NULL;
        if (name != NULL && GPOINTER_TO_UINT(g_hash_table_lookup(chosen, name)) == id)
            code_add_function(code, &(Function){name, code_function(code, id)->module});
    }
}

/* By function: the routine that it is shown as, or NO_ID if it is not MPI's. */
static FunctionId *find_shown_routines(const Code *code)
{
    g_autoptr(GHashTable) chosen = choose_routines(code);
    FunctionId *shown = g_new(FunctionId, code->functions->len + 1);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        g_autofree char *name = is_of_mpi(code, id) ? shown_name(code, id) : NULL;
        shown[id] = name != NULL ? GPOINTER_TO_UINT(g_hash_table_lookup(chosen, name)) : NO_ID;
    }
    return shown;
}

/* The call has its caller's line, so that lists of lines and the source show which call it was. */
static StackId add_call(Code *code, StackId caller, FunctionId call)
{
    gboolean has_line =
        caller != NO_ID &&
        module_category_at(code, code_stack(code, caller)->frame) != CATEGORY_SYSTEM;
    Site site = has_line ? *code_stack_site(code, caller) : (Site){0};
    site.function = call;
    return code_add_stack(code, caller, code_add_source_frame(code, &site));
}

/* As a reduction that the user has defined. Where MPI is linked in, its code looks the same. */
static gboolean is_callback(const Code *code, const Fold *fold, FrameId frame)
{
    ModuleId module = code_frame(code, frame)->module;
    Category category = code_module(code, module)->category;
    gboolean has_called_mpi =
        fold->caller != NO_ID &&
        code_frame(code, code_stack(code, fold->caller)->frame)->module == module;
    return module != fold->entry &&
           (category == CATEGORY_PROGRAM || (category == CATEGORY_LIBRARY && has_called_mpi));
}

static void fold_frame(Code *code, const FunctionId *shown_routines, Fold *fold, FrameId frame)
{
    FunctionId call = shown_routines[routine_at(code, frame)];

    if (call == NO_ID) {
        if (fold->entry == NO_ID || is_callback(code, fold, frame))
            *fold = (Fold){code_add_stack(code, fold->shown, frame), NO_ID, NO_ID};
        return;
    }

    if (fold->entry == NO_ID)
        *fold = (Fold){.caller = fold->shown, .entry = code_frame(code, frame)->module};

    /* A binding may have no name of a call, and the C function below it does. */
    if (!fold->is_named) {
        fold->shown = add_call(code, fold->caller, call);
        fold->is_named = strcmp(code_function(code, call)->name, MPI_LIBRARY_ROUTINE) != 0;
    }
}

static void fold_stacks(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *from = rewriting->from;
    g_autofree FunctionId *shown_routines = find_shown_routines(from);
    g_autofree Fold *folds = g_new0(Fold, from->stacks->len + 1);

    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        folds[id] = stack->parent != NO_ID ? folds[stack->parent] : (Fold){NO_ID, NO_ID, NO_ID};
        fold_frame(rewriting->to, shown_routines, &folds[id], stack->frame);
        rewritten[id] = folds[id].shown;
    }
}

static gboolean uses_mpi(const Code *code)
{
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (is_of_mpi(code, id))
            return TRUE;
    }
    return FALSE;
}

/* Whether some code other than MPI's calls a transport, as NCCL or GASNet would. */
static gboolean others_use_transports(const Code *code, const gboolean *is_transport)
{
    enum {
        BY_SYSTEM,
        BY_OTHERS,
        BY_MPI
    };
    g_autofree guint8 *entered = g_new0(guint8, code->stacks->len + 1);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        guint8 before = stack->parent != NO_ID ? entered[stack->parent] : BY_SYSTEM;
        gboolean is_in_transport = is_transport[code_frame(code, stack->frame)->module];

        if (is_in_transport && before == BY_OTHERS)
            return TRUE;
        if (is_in_transport || before == BY_MPI || is_of_mpi(code, routine_at(code, stack->frame)))
            entered[id] = BY_MPI;
        else
            entered[id] =
                module_category_at(code, stack->frame) == CATEGORY_SYSTEM ? before : BY_OTHERS;
    }
    return FALSE;
}

/* A transport's own threads are then MPI's progress threads. */
static void give_transports_to_mpi(Code *code)
{
    g_autofree gboolean *is_transport = g_new0(gboolean, code->modules->len + 1);
    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        is_transport[id] = module->kind == MODULE_LIBRARY && mpi_is_transport(module->name);
    }
    if (others_use_transports(code, is_transport))
        return;

    for (ModuleId id = 0; id < code->modules->len; id++) {
        if (is_transport[id])
            code_module(code, id)->category = CATEGORY_MPI;
    }
}

static void prepare(Profile *profile)
{
    static const Transform folding = {fold_stacks};
    if (!uses_mpi(profile->code))
        return;

    give_transports_to_mpi(profile->code);
    add_shown_routines(profile->code);
    g_ptr_array_add(profile->runtime_transforms, (gpointer)&folding);
}

const Feature mpi_feature = {.prepare = prepare};
