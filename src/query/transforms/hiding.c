#include "query/transforms/hiding.h"

/* By scope: the same without the hidden sites, or NO_ID if none is left. */
static ScopeId *hide_in_scopes(const Rewriting *rewriting, SitePredicate is_hidden,
                               gconstpointer data)
{
    ScopeId *visible = g_new(ScopeId, rewriting->from->scopes->len);

    for (ScopeId id = 0; id < rewriting->from->scopes->len; id++) {
        const Scope *scope = code_scope(rewriting->from, id);
        ScopeId parent = scope->parent != NO_ID ? visible[scope->parent] : NO_ID;
        visible[id] = is_hidden(rewriting->from, &scope->site, data)
                          ? parent
                          : code_add_scope(rewriting->to, parent, &scope->site);
    }
    return visible;
}

void hiding_rewrite(const Rewriting *rewriting, SitePredicate is_hidden, gconstpointer data,
                    StackId *rewritten)
{
    const Code *from = rewriting->from;
    Code *to = rewriting->to;
    g_autofree ScopeId *visible = hide_in_scopes(rewriting, is_hidden, data);

    for (FrameId id = 0; id < from->frames->len; id++) {
        ScopeId scope = visible[code_frame(from, id)->scope];
        code_frame(to, id)->scope =
            scope != NO_ID ? scope : code_add_scope(to, NO_ID, code_outermost_site(from, id));
    }

    g_autofree gboolean *is_all_hidden = g_new(gboolean, from->stacks->len);
    for (StackId id = 0; id < from->stacks->len; id++) {
        const Stack *stack = code_stack(from, id);
        gboolean is_gone = visible[code_frame(from, stack->frame)->scope] == NO_ID;
        gboolean has_caller = stack->parent != NO_ID && !is_all_hidden[stack->parent];

        is_all_hidden[id] = is_gone && !has_caller;
        if (is_gone && stack->parent != NO_ID)
            rewritten[id] = rewritten[stack->parent];
        else
            rewritten[id] =
                code_add_stack(to, has_caller ? rewritten[stack->parent] : NO_ID, stack->frame);
    }
}
