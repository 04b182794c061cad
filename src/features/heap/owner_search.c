#include "features/heap/owner_search.h"

#include "features/heap/allocators.h"
#include "query/transforms/only_own_code.h"

/* How well a site would do as an owner. */
typedef enum {
    FIT_UNKNOWN,
    FIT_NONE,
    FIT_NOT_AN_ALLOCATOR,
    FIT_USERS_WRAPPER,
    FIT_USERS_LINE,
} Fit;

typedef struct {
    const Code *code;
    const gboolean *is_wrapper;
    FunctionId *only_callers; /* By function: NO_ID for none, and itself for several. */
    guint8 *fits;             /* By scope. */
} Search;

CallPlace place_outside(const Code *code, CallPlace place)
{
    ScopeId scope = code_scope(code, place.scope)->parent;
    if (scope != NO_ID)
        return (CallPlace){place.stack, scope};

    StackId stack = code_stack(code, place.stack)->parent;
    return stack != NO_ID ? place_at_end_of(code, stack) : (CallPlace){NO_ID, NO_ID};
}

const Site *place_find_caller(const Code *code, CallPlace place)
{
    FunctionId callee = place_site(code, place)->function;

    for (; place.stack != NO_ID; place = place_outside(code, place)) {
        const Site *site = place_site(code, place);
        if (site->function != callee && only_own_code_keeps(code, site) &&
            !code_is_marker(code, site->function))
            return site;
    }
    return NULL;
}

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
static Fit judge(const Search *search, const Site *site)
{
    if (code_is_marker(search->code, site->function))
        return FIT_NONE;

    NameHint hint = allocators_judge_name(code_function(search->code, site->function));
    gboolean is_users = only_own_code_keeps(search->code, site);
    gboolean is_shared = search->only_callers[site->function] == site->function;
    if (hint == NAME_OF_USUAL_WRAPPER || (hint == NAME_LIKE_WRAPPER && (!is_users || is_shared)))
        return FIT_NONE;
    if (!is_users)
        return FIT_NOT_AN_ALLOCATOR;

    gboolean is_wrapper = search->is_wrapper != NULL && search->is_wrapper[site->function];
    return is_wrapper ? FIT_USERS_WRAPPER : FIT_USERS_LINE;
}

static Fit fit_of(const Search *search, ScopeId scope)
{
    if (search->fits[scope] == FIT_UNKNOWN)
        search->fits[scope] = judge(search, &code_scope(search->code, scope)->site);
    return search->fits[scope];
}

/* The innermost of those that fit best. */
static CallPlace find_best_in_frame(const Search *search, StackId stack)
{
    CallPlace best = place_at_end_of(search->code, stack);

    for (CallPlace next = best; next.stack == stack; next = place_outside(search->code, next)) {
        if (fit_of(search, next.scope) > fit_of(search, best.scope))
            best = next;
    }
    return best;
}

CallPlace *owner_search(const Code *code, const gboolean *is_wrapper)
{
    g_autofree guint8 *fits = g_new0(guint8, code->scopes->len);
    g_autofree FunctionId *only_callers = find_only_callers(code);
    Search search = {code, is_wrapper, only_callers, fits};
    CallPlace *owners = g_new(CallPlace, code->stacks->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        StackId parent = code_stack(code, id)->parent;
        owners[id] = find_best_in_frame(&search, id);
        if (parent != NO_ID &&
            fit_of(&search, owners[parent].scope) > fit_of(&search, owners[id].scope))
            owners[id] = owners[parent];
    }
    return owners;
}
