#include "features/python/python_stacks.h"

#include "binary/demangle.h"
#include "query/transforms/transform.h"

typedef enum {
    ROLE_NATIVE,
    ROLE_SYSTEM,
    ROLE_INTERPRETER,
    ROLE_UNNAMED_PART, /* In a program that has Python linked in: it may be either's. */
    ROLE_STRIPPED,     /* An installed package's machine code that has no name. */
    ROLE_SCRIPT,
    ROLE_IMPORT,
} Role;

typedef struct {
    StackId shown;

    /* What the first Python function would stand on: the program that embeds Python, if any. */
    StackId host;
    gboolean has_script;
    gboolean is_in_interpreter; /* It is what has called the next frame. */
} Fold;

typedef struct {
    Code *code;
    FrameId interpreter_frame;
    FrameId import_frame;
    const FunctionId *package_routines; /* By module. */
} Folding;

static FrameId add_stand_in(Code *code, const char *name)
{
    ModuleId markers = code_add_module(code, &(Module){.kind = MODULE_MARKERS, .path = ""});
    FunctionId function = code_add_function(code, &(Function){name, markers});
    return code_add_source_frame(code, &(Site){function});
}

/* As "[numpy: _multiarray_umath]". */
static char *name_package_code(const char *path)
{
    const char *package = g_strrstr(path, "-packages/") + strlen("-packages/");
    const char *file = text_base_name(path);
    int file_length = (int)strcspn(file, ".");
    if (package == file)
        return g_strdup_printf("[%.*s]", file_length, file);
    return g_strdup_printf("[%.*s: %.*s]", (int)strcspn(package, "./"), package, file_length, file);
}

/* By module: the one routine that stands for all its stripped code, or NO_ID. */
static FunctionId *add_package_routines(Code *code)
{
    FunctionId *routines = g_new(FunctionId, code->modules->len);

    for (ModuleId id = 0; id < code->modules->len; id++) {
        const Module *module = code_module(code, id);
        gboolean is_wanted = module->category == CATEGORY_PACKAGE && module->kind != MODULE_SCRIPT;
        g_autofree char *name = is_wanted ? name_package_code(module->path) : NULL;
        routines[id] = is_wanted ? code_add_function(code, &(Function){name, id}) : NO_ID;
    }
    return routines;
}

static const Module *module_at(const Code *code, FrameId frame)
{
    return code_module(code, code_frame(code, frame)->module);
}

/* By module. A Python frame's native caller is always the interpreter. */
static gboolean *find_evaluating_modules(const Code *code)
{
    gboolean *evaluates = g_new0(gboolean, code->modules->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        if (stack->parent != NO_ID && module_at(code, stack->frame)->kind == MODULE_SCRIPT) {
            const Frame *caller = code_frame(code, code_stack(code, stack->parent)->frame);
            evaluates[caller->module] |= caller->kind == FRAME_NATIVE;
        }
    }
    return evaluates;
}

gboolean python_is_import_machinery(const char *path)
{
    return g_str_has_prefix(path, "<frozen importlib._bootstrap") ||
           strcmp(path, "<frozen zipimport>") == 0 ||
           g_str_has_suffix(path, "/importlib/_bootstrap.py") ||
           g_str_has_suffix(path, "/importlib/_bootstrap_external.py");
}

static gboolean is_of_python_sources(const char *file)
{
    static const char *const folders[] = {"/Objects/", "/Python/", "/Modules/", "/Parser/"};

    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (strstr(file, folders[i]) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* For a module that holds both the interpreter and the user's code. */
static Role role_in_embedding_module(const Function *function)
{
    if (g_str_has_prefix(function->name, "Py") || g_str_has_prefix(function->name, "_Py"))
        return ROLE_INTERPRETER;
    if (function->file == NULL)
        return ROLE_UNNAMED_PART;
    return is_of_python_sources(function->file) ? ROLE_INTERPRETER : ROLE_NATIVE;
}

static Role role_of(const Code *code, FrameId frame, const gboolean *evaluates)
{
    const Module *module = module_at(code, frame);
    const Function *function = code_function(code, code_outermost_site(code, frame)->function);

    if (module->kind == MODULE_SCRIPT)
        return python_is_import_machinery(module->path) ? ROLE_IMPORT : ROLE_SCRIPT;
    if (module->category == CATEGORY_INTERPRETER)
        return ROLE_INTERPRETER;
    if (module->category == CATEGORY_PACKAGE &&
        (function->is_nameless || g_str_has_suffix(function->name, PLT_SUFFIX)))
        return ROLE_STRIPPED;
    if (evaluates[function->module])
        return role_in_embedding_module(function);

    /* A shared interpreter asks the loader for its thread's state all the time. */
    if (strcmp(function->name, "__tls_get_addr") == 0)
        return ROLE_UNNAMED_PART;
    return module->category == CATEGORY_SYSTEM && module->kind != MODULE_MARKERS ? ROLE_SYSTEM
                                                                                 : ROLE_NATIVE;
}

static void push_once(Code *code, Fold *fold, FrameId frame)
{
    if (fold->shown == NO_ID || code_stack(code, fold->shown)->frame != frame)
        fold->shown = code_add_stack(code, fold->shown, frame);
}

/* Addresses in numpy tell its user nothing. The routine that stands for them has its caller's line,
 * so that lists of lines show which operation it was. */
static void push_package_routine(const Folding *folding, Fold *fold, FrameId frame)
{
    Code *code = folding->code;
    Site site = {0};
    if (fold->shown != NO_ID)
        site = *code_stack_site(code, fold->shown);
    site.function = folding->package_routines[code_frame(code, frame)->module];
    push_once(code, fold, code_add_source_frame(code, &site));
}

static void fold_frame(const Folding *folding, Fold *fold, FrameId frame, Role role)
{
    Code *code = folding->code;
    if (role == ROLE_UNNAMED_PART)
        role = fold->is_in_interpreter ? ROLE_INTERPRETER : ROLE_NATIVE;

    /* The frames by which the system starts a program or a thread say nothing of a script. */
    fold->is_in_interpreter =
        role == ROLE_INTERPRETER || role == ROLE_SCRIPT || role == ROLE_IMPORT;
    if (fold->is_in_interpreter && !fold->has_script)
        fold->shown = fold->host;
    fold->has_script |= role == ROLE_SCRIPT || role == ROLE_IMPORT;

    if (role == ROLE_IMPORT)
        push_once(code, fold, folding->import_frame);
    else if (role == ROLE_STRIPPED)
        push_package_routine(folding, fold, frame);
    else if (role != ROLE_INTERPRETER)
        fold->shown = code_add_stack(code, fold->shown, frame);
    else if (!fold->has_script)
        push_once(code, fold, folding->interpreter_frame);

    if (role == ROLE_NATIVE || role == ROLE_STRIPPED)
        fold->host = fold->shown;
}

static void fold_stacks(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *from = rewriting->from;
    g_autofree FunctionId *package_routines = add_package_routines(rewriting->to);
    Folding folding = {rewriting->to, add_stand_in(rewriting->to, PYTHON_INTERPRETER_ROUTINE),
                       add_stand_in(rewriting->to, PYTHON_IMPORT_ROUTINE), package_routines};

    g_autofree gboolean *evaluates = find_evaluating_modules(from);
    g_autofree Role *roles = g_new0(Role, from->frames->len);
    for (FrameId id = 0; id < from->frames->len; id++)
        roles[id] = role_of(from, id, evaluates);

    g_autofree Fold *folds = g_new0(Fold, from->stacks->len + 1);
    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        folds[id] = stack->parent != NO_ID ? folds[stack->parent] : (Fold){NO_ID, NO_ID};
        fold_frame(&folding, &folds[id], stack->frame, roles[stack->frame]);
        rewritten[id] = folds[id].shown;
    }
}

static const Transform folding_transform = {fold_stacks};

void python_prepare_stacks(Profile *profile)
{
    /* A transform cannot add routines, so they are made beforehand. */
    g_free(add_package_routines(profile->code));
    add_stand_in(profile->code, PYTHON_INTERPRETER_ROUTINE);
    add_stand_in(profile->code, PYTHON_IMPORT_ROUTINE);

    /* First, so that the other runtimes find a Python line as their caller. */
    g_ptr_array_insert(profile->runtime_transforms, 0, (gpointer)&folding_transform);
}
