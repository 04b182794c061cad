#include "features/heap/allocators.h"

#include "query/transforms/only_own_code.h"

/* How well a site would do as an owner. */
typedef enum {
    FIT_UNKNOWN,
    FIT_NONE,
    FIT_NOT_AN_ALLOCATOR,
    FIT_USERS_LINE,
} Fit;

typedef struct {
    Fit fit;
    StackId stack;
    ScopeId scope;
} Candidate;

/* Without its namespaces, template arguments and parameters, and in lower case. */
static char *plain_name_of(const char *name)
{
    GString *plain = g_string_new(NULL);
    int depth = 0;

    for (const char *next = name; *next != '\0'; next++) {
        if (depth == 0 && next > name && (*next == '(' || g_str_has_prefix(next, " [")))
            break;
        if (*next == '<' || *next == '(')
            depth++;
        else if (*next == '>' || *next == ')')
            depth--;
        else if (depth == 0 && *next == ':')
            g_string_truncate(plain, 0);
        else if (depth == 0)
            g_string_append_c(plain, g_ascii_tolower(*next));
    }
    return g_string_free(plain, FALSE);
}

static gboolean has_any_of(const char *name, const char *const *parts)
{
    for (; *parts != NULL; parts++) {
        if (strstr(name, *parts) != NULL)
            return TRUE;
    }
    return FALSE;
}

static const char *const allocating_parts[] = {"malloc",   "calloc",       "realloc",
                                               "memalign", "operator new", NULL};

/* "allocate_grid" and "reallocate_halo" say what the memory is for, and so are owners. */
static gboolean sounds_like_wrapper(const char *name)
{
    if (strstr(name, "allocat") != NULL)
        return strcmp(name, "allocate") == 0 || strcmp(name, "reallocate") == 0;
    return has_any_of(name, allocating_parts) || g_str_has_suffix(name, "alloc") ||
           g_str_has_suffix(name, "strdup");
}

static gboolean is_usual_wrapper(const char *name)
{
    return g_regex_match_simple("^_*(x|e|z|ck|my|mem|safe|check|checked|try|must|aligned)?_?"
                                "((m|c|re)?alloc|(re)?allocate|memalign|strdup)_?$|^operator new",
                                name, 0, 0);
}

gboolean allocators_may_wrap(const Function *function)
{
    g_autofree char *name = plain_name_of(function->name);
    return sounds_like_wrapper(name);
}

gboolean allocators_include(const Code *code, FunctionId function)
{
    const Module *module = code_module(code, code_function(code, function)->module);
    gboolean is_allocator_library = strstr(module->name, "malloc") != NULL;
    if (is_allocator_library)
        return module->category != CATEGORY_PROGRAM;
    if (module->category != CATEGORY_SYSTEM && module->category != CATEGORY_LANGUAGE)
        return FALSE;

    g_autofree char *name = plain_name_of(code_function(code, function)->name);
    return has_any_of(name, allocating_parts) || g_str_has_suffix(name, "free") ||
           g_str_has_prefix(name, "operator delete");
}

typedef struct {
    const Code *code;
    FunctionId *only_callers; /* By function: NO_ID for none, and itself for several. */
    guint8 *fits;             /* By scope. */
} Search;

static void note_call(FunctionId *only_callers, FunctionId caller, FunctionId callee)
{
    if (caller != callee && only_callers[callee] != caller)
        only_callers[callee] = only_callers[callee] == NO_ID ? caller : callee;
}

static FunctionId *find_only_callers(const Code *code)
{
    FunctionId *only_callers = g_new(FunctionId, code->functions->len);
    for (FunctionId id = 0; id < code->functions->len; id++)
        only_callers[id] = NO_ID;

    for (ScopeId id = 0; id < code->scopes->len; id++) {
        const Scope *scope = code_scope(code, id);
        if (scope->parent != NO_ID)
            note_call(only_callers, code_scope(code, scope->parent)->site.function,
                      scope->site.function);
    }
    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        if (stack->parent != NO_ID)
            note_call(only_callers, code_stack_site(code, stack->parent)->function,
                      code_outermost_site(code, stack->frame)->function);
    }
    return only_callers;
}

/* A name such as "fill_by_calloc" does not make a wrapper, unless several routines call it. */
static Fit fit_of(const Search *search, const Site *site)
{
    if (code_is_marker(search->code, site->function))
        return FIT_NONE;

    g_autofree char *name = plain_name_of(code_function(search->code, site->function)->name);
    gboolean is_users = only_own_code_keeps(search->code, site);
    gboolean is_shared = search->only_callers[site->function] == site->function;
    if (sounds_like_wrapper(name) && (!is_users || is_shared || is_usual_wrapper(name)))
        return FIT_NONE;
    return is_users ? FIT_USERS_LINE : FIT_NOT_AN_ALLOCATOR;
}

/* The innermost of the sites that fit best. */
static Candidate find_owner(const Search *search, StackId stack, Candidate of_callers)
{
    const Code *code = search->code;
    guint8 *fits = search->fits;
    Candidate best = {FIT_UNKNOWN};
    ScopeId scope = code_frame(code, code_stack(code, stack)->frame)->scope;

    for (; scope != NO_ID; scope = code_scope(code, scope)->parent) {
        if (fits[scope] == FIT_UNKNOWN)
            fits[scope] = fit_of(search, &code_scope(code, scope)->site);
        if (fits[scope] > best.fit)
            best = (Candidate){fits[scope], stack, scope};
    }
    return best.fit >= of_callers.fit ? best : of_callers;
}

static void end_at_owners(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *from = rewriting->from;
    Code *to = rewriting->to;
    g_autofree guint8 *fits = g_new0(guint8, from->scopes->len);
    g_autofree FunctionId *only_callers = find_only_callers(from);
    g_autofree Candidate *owners = g_new(Candidate, from->stacks->len);
    g_autofree StackId *copies = g_new(StackId, from->stacks->len);

    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        gboolean has_parent = stack->parent != NO_ID;
        StackId parent = has_parent ? copies[stack->parent] : NO_ID;

        copies[id] = code_add_stack(to, parent, stack->frame);
        owners[id] = find_owner(&(Search){from, only_callers, fits}, id,
                                has_parent ? owners[stack->parent] : (Candidate){0});

        if (owners[id].fit == FIT_UNKNOWN ||
            (owners[id].stack == id && owners[id].scope == code_frame(from, stack->frame)->scope))
            rewritten[id] = copies[id];
        else if (owners[id].stack != id)
            rewritten[id] = rewritten[stack->parent];
        else
            rewritten[id] =
                code_add_stack(to, parent, code_add_frame_of_scope(to, owners[id].scope));
    }
}

const Transform allocators_transform = {end_at_owners};
