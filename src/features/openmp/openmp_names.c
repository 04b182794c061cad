#include "features/openmp/openmp_names.h"

#include "model/loops/loops.h"

/* Where the compiler's own part of the name begins, or NULL. */
static const char *find_mark(const Function *function)
{
    static const char *const marks[] = {"._omp_fn.", "._omp_cpyfn.", ".omp_", ".omp.", ".red_"};

    for (gsize i = 0; i < G_N_ELEMENTS(marks) && !function->is_nameless; i++) {
        const char *mark = strstr(function->name, marks[i]);
        if (mark != NULL)
            return mark;
    }
    return NULL;
}

static gboolean is_body(const Function *function)
{
    return find_mark(function) != NULL;
}

/* With -g, clang moves a body into a second function, which begins just below the pragma. */
static gboolean is_inner_body(const Function *function)
{
    return is_body(function) && strstr(find_mark(function), "_debug") != NULL;
}

static FunctionId find_outer_body(const Code *code, FunctionId inner_id)
{
    const Function *inner = code_function(code, inner_id);
    FunctionId best = NO_ID;

    for (FunctionId id = 0; id < code->functions->len; id++) {
        const Function *outer = code_function(code, id);
        if (outer->file == inner->file && outer->line <= inner->line && is_body(outer) &&
            !is_inner_body(outer) &&
            (best == NO_ID || outer->line > code_function(code, best)->line))
            best = id;
    }
    return best != NO_ID ? best : inner_id;
}

static gboolean may_own(const Code *code, FunctionId id, const Function *body)
{
    const Function *function = code_function(code, id);
    return function->module == body->module && function->owner == NULL && !is_body(function);
}

/* Fortran's symbols end with an underscore, which its names do not. */
static FunctionId find_by_name(const Code *code, const Function *body, const char *stem)
{
    gsize length = strlen(stem);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        const char *name = code_function(code, id)->name;
        gboolean lacks_underscore = stem[length - 1] == '_' && strlen(name) == length - 1 &&
                                    strncmp(name, stem, length - 1) == 0;
        if ((strcmp(name, stem) == 0 || lacks_underscore) && may_own(code, id, body))
            return id;
    }
    return NO_ID;
}

/* Fortran's main program and submodules have other names than their symbols. The call that forks
 * stands at the pragma. */
static FunctionId find_by_fork(const Code *code, const Function *body)
{
    for (ScopeId id = 0; id < code->scopes->len && body->file != NULL; id++) {
        const Site *site = &code_scope(code, id)->site;
        if (site->file == body->file && site->line == body->line &&
            may_own(code, site->function, body))
            return site->function;
    }
    return NO_ID;
}

/* The last function to begin before the pragma, among those seen to reach as far as it. */
static FunctionId find_by_place(const Code *code, const Function *body)
{
    FunctionId best = NO_ID;

    for (ScopeId id = 0; id < code->scopes->len && body->file != NULL; id++) {
        const Site *site = &code_scope(code, id)->site;
        const Function *function = code_function(code, site->function);
        if (site->file == body->file && site->line >= body->line && function->file == body->file &&
            function->line <= body->line && may_own(code, site->function, body) &&
            (best == NO_ID || function->line > code_function(code, best)->line))
            best = site->function;
    }
    return best;
}

static gboolean is_fortran(const char *file)
{
    const char *ending = file != NULL ? strrchr(file, '.') : NULL;
    return ending != NULL && g_ascii_tolower(ending[1]) == 'f';
}

/* A function that only forks, by a tail call, is in no stack and so not known yet. */
static FunctionId find_owner(Code *code, const Function *body)
{
    g_autofree char *stem = g_strndup(body->name, find_mark(body) - body->name);
    FunctionId owner = *stem != '\0' ? find_by_name(code, body, stem) : NO_ID;
    if (owner == NO_ID)
        owner = find_by_fork(code, body);
    if (owner == NO_ID && (*stem == '\0' || strcmp(stem, "MAIN__") == 0))
        owner = find_by_place(code, body);
    if (owner != NO_ID || *stem == '\0')
        return owner;

    if (is_fortran(body->file) && g_str_has_suffix(stem, "_") && !g_str_has_suffix(stem, "__"))
        stem[strlen(stem) - 1] = '\0';
    return code_add_function(code, &(Function){stem, body->module, body->file, body->line});
}

/* Without a line, a body goes by the compiler's number, which clang leaves off the first of each
 * kind. What follows the symbol tells namesakes apart, and stays. */
static char *name_by_number(const char *owner_name, const Function *body)
{
    const char *mark = find_mark(body);
    const char *end = mark + strcspn(mark, " ");
    const char *number = end;
    while (g_ascii_isdigit(number[-1]))
        number--;

    const char *kind = g_str_has_prefix(mark, ".omp_task_entry") ? "task" : "body";
    return g_strdup_printf("%s [OpenMP %s %" G_GUINT64_FORMAT "]%s", owner_name, kind,
                           g_ascii_strtoull(number, NULL, 10), end);
}

static const char *name_owner(const Code *code, FunctionId owner, const Function *body)
{
    if (owner != NO_ID)
        return code_function(code, owner)->name;
    return body->file != NULL ? text_base_name(body->file) : code_module(code, body->module)->name;
}

static FunctionId rename_body(Code *code, FunctionId id)
{
    gboolean is_inner = is_inner_body(code_function(code, id));
    Function body = *code_function(code, is_inner ? find_outer_body(code, id) : id);
    FunctionId owner = find_owner(code, &body);
    const char *owner_name = name_owner(code, owner, &body);

    g_autofree char *name = body.line > 0
                                ? g_strdup_printf("%s [OpenMP line %u]", owner_name, body.line)
                                : name_by_number(owner_name, &body);
    body.name = name;
    body.owner = owner_name;
    body.owner_id = owner;
    return code_add_function(code, &body);
}

/* An inner body and its outer one now have the same name, and become one scope. */
static void rename_scopes(Profile *profile, const FunctionId *renamed)
{
    Code *code = profile->code;
    guint count = code->scopes->len;
    g_autofree ScopeId *new_ids = g_new(ScopeId, count);

    for (ScopeId id = 0; id < count; id++) {
        Scope scope = *code_scope(code, id);
        ScopeId parent = scope.parent != NO_ID ? new_ids[scope.parent] : NO_ID;
        scope.site.function = renamed[scope.site.function];

        FunctionId outer = parent != NO_ID ? code_scope(code, scope.parent)->site.function : NO_ID;
        if (outer != NO_ID && renamed[outer] != outer && renamed[outer] == scope.site.function)
            parent = code_scope(code, parent)->parent;
        new_ids[id] = code_add_scope(code, parent, &scope.site);
    }

    for (FrameId id = 0; id < code->frames->len; id++)
        code_frame(code, id)->scope = new_ids[code_frame(code, id)->scope];
    for (guint i = 0; i < profile->loops->routines->len; i++) {
        const RoutineLoops *routine = loops_routine(profile->loops, i);
        for (guint32 index = 0; index < routine->loops->len; index++)
            routine_loop(routine, index)->scope = new_ids[routine_loop(routine, index)->scope];
    }
}

void openmp_name_bodies(Profile *profile)
{
    Code *code = profile->code;
    guint count = code->functions->len;
    g_autofree FunctionId *renamed = g_new(FunctionId, count + 1);
    gboolean has_bodies = FALSE;

    for (FunctionId id = 0; id < count; id++) {
        renamed[id] = is_body(code_function(code, id)) ? rename_body(code, id) : id;
        has_bodies |= renamed[id] != id;
    }
    if (has_bodies)
        rename_scopes(profile, renamed);
}
