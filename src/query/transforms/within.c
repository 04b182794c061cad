#include "query/transforms/within.h"

#include "model/error.h"

#include <glib/gi18n.h>

enum {
    MOST_LISTED_NAMES = 5,
    LONGEST_LISTED_NAME = 80,
};

static gboolean is_short_for(const char *given, const char *name)
{
    gsize length = strlen(given);
    if (strlen(name) < length)
        return FALSE;

    const char *ending = name + strlen(name) - length;
    return g_ascii_strcasecmp(ending, given) == 0 && (ending == name || ending[-1] == ':');
}

static char *name_without_parameters(const Function *function)
{
    return g_strndup(function->name, strcspn(function->name, "("));
}

gboolean within_is_short_name(const char *given, const Function *function)
{
    g_autofree char *name = name_without_parameters(function);
    return *given != '\0' && is_short_for(given, name);
}

/* Without their parameters, so that overloads count as one. */
static GPtrArray *list_candidates(const Code *code, const char *given)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (FunctionId id = 0; id < code->functions->len && names->len < MOST_LISTED_NAMES; id++) {
        g_autofree char *name = name_without_parameters(code_function(code, id));
        if (is_short_for(given, name) &&
            !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return names;
}

static gboolean is_exact(const Filter *filter, const Code *code)
{
    for (FunctionId id = 0; id < code->functions->len; id++) {
        if (filter_names_function(filter, code_function(code, id)))
            return TRUE;
    }
    return FALSE;
}

gboolean within_resolve(Filter *filter, const Code *code, GError **error)
{
    if (filter->within == NULL || is_exact(filter, code))
        return TRUE;

    g_autoptr(GPtrArray) names = list_candidates(code, filter->within);
    if (names->len == 0 || *filter->within == '\0')
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("no sample was taken within a function named %s"), filter->within);

    if (names->len == 1) {
        g_free(filter->within);
        filter->within = g_ptr_array_steal_index(names, 0);
        return TRUE;
    }

    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = text_shorten(names->pdata[i], LONGEST_LISTED_NAME);
        g_string_append_printf(list, i > 0 ? ", %s" : "%s", name);
    }
    return vprof_fail(error, VPROF_ERROR_INPUT,
                      _("several functions are named %s; give one of: %s"), filter->within,
                      list->str);
}

static void drop_stacks_outside(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *code = rewriting->from;
    g_autofree gboolean *is_within = g_new(gboolean, code->scopes->len);

    for (ScopeId id = 0; id < code->scopes->len; id++) {
        const Scope *scope = code_scope(code, id);
        is_within[id] =
            (scope->parent != NO_ID && is_within[scope->parent]) ||
            filter_names_function(rewriting->filter, code_function(code, scope->site.function));
    }

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        gboolean is_kept = (stack->parent != NO_ID && rewritten[stack->parent] != NO_ID) ||
                           is_within[code_frame(code, stack->frame)->scope];
        rewritten[id] = is_kept ? id : NO_ID;
    }
}

const Transform within_transform = {drop_stacks_outside, .only_drops = TRUE};
