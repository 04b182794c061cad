#include "query/transforms/routine_patterns.h"

static GPtrArray *compile(const char *list)
{
    GPtrArray *patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    g_auto(GStrv) parts = g_strsplit_set(list != NULL ? list : "", ",;", -1);

    for (char **part = parts; *part != NULL; part++) {
        if (*g_strstrip(*part) == '\0')
            continue;
        g_autofree char *with_parameters = g_strconcat(*part, "(*", NULL);
        g_ptr_array_add(patterns, g_pattern_spec_new(*part));
        g_ptr_array_add(patterns, g_pattern_spec_new(with_parameters));
    }
    return patterns;
}

static gboolean matches_any(const GPtrArray *patterns, const char *name)
{
    for (guint i = 0; i < patterns->len; i++) {
        if (g_pattern_spec_match_string(g_ptr_array_index(patterns, i), name))
            return TRUE;
    }
    return FALSE;
}

static gboolean *find_hidden_functions(const Code *code, const Filter *filter)
{

    g_autoptr(GPtrArray) wanted = compile(filter->included);
    g_autoptr(GPtrArray) unwanted = compile(filter->excluded);
    gboolean *is_hidden = g_new0(gboolean, code->functions->len + 1);

    for (FunctionId id = 0; id < code->functions->len; id++) {
        const Function *function = code_function(code, id);
        if (code_module(code, function->module)->kind != MODULE_MARKERS)
            is_hidden[id] = (wanted->len > 0 && !matches_any(wanted, function->name)) ||
                            matches_any(unwanted, function->name);
    }
    return is_hidden;
}

/* By scope: the same without the hidden functions, or NO_ID if none is left. */
static ScopeId *hide_in_scopes(const Rewriting *rewriting)
{
    g_autofree gboolean *is_hidden = find_hidden_functions(rewriting->from, rewriting->filter);
    ScopeId *visible = g_new(ScopeId, rewriting->from->scopes->len);

    for (ScopeId id = 0; id < rewriting->from->scopes->len; id++) {
        const Scope *scope = code_scope(rewriting->from, id);
        ScopeId parent = scope->parent != NO_ID ? visible[scope->parent] : NO_ID;
        visible[id] = is_hidden[scope->site.function]
                          ? parent
                          : code_add_scope(rewriting->to, parent, &scope->site);
    }
    return visible;
}

static void hide_routines(const Rewriting *rewriting, StackId *rewritten)
{
    const Code *from = rewriting->from;
    Code *to = rewriting->to;
    g_autofree ScopeId *visible = hide_in_scopes(rewriting);

    for (FrameId id = 0; id < from->frames->len; id++) {
        ScopeId scope = visible[code_frame(from, id)->scope];
        code_frame(to, id)->scope =
            scope != NO_ID ? scope : code_add_scope(to, NO_ID, code_outermost_site(from, id));
    }

    /* A stack with no visible frame is shown as its outermost routine, or its time would vanish. */
    g_autofree gboolean *is_all_hidden = g_new(gboolean, from->stacks->len);
    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        gboolean is_hidden = visible[code_frame(from, stack->frame)->scope] == NO_ID;
        gboolean has_caller = stack->parent != NO_ID && !is_all_hidden[stack->parent];

        is_all_hidden[id] = is_hidden && !has_caller;
        if (is_hidden && stack->parent != NO_ID)
            rewritten[id] = rewritten[stack->parent];
        else
            rewritten[id] =
                code_add_stack(to, has_caller ? rewritten[stack->parent] : NO_ID, stack->frame);
    }
}

const Transform routine_patterns_transform = {hide_routines};
