#include "query/call_sites.h"

#include "model/order.h"

typedef struct {
    const Code *code;
    const Costs *costs;
    const Cost *hits; /* By stack: those of the call that ends it. */
    GArray *result;
    IdMap *indexes;    /* Into the result, by scope and callee. */
    guint *open_calls; /* By function. */

    /* By stack. Those without cost are not linked in. */
    const Cost *totals;
    StackId *first_child;
    StackId *next_sibling;
} Walk;

static void add(Walk *walk, ScopeId scope, FunctionId callee, Cost cost, guint64 hits)
{
    guint32 index = id_map_get(walk->indexes, id_pair(callee, scope));
    if (index == NO_ID) {
        index = walk->result->len;
        id_map_set(walk->indexes, id_pair(callee, scope), index);
        g_array_append_vals(walk->result, &(CallSite){code_scope(walk->code, scope)->site, callee},
                            1);
    }

    CallSite *call = &g_array_index(walk->result, CallSite, index);
    call->hits += hits;
    if (callee == NO_ID || walk->open_calls[callee] == 0)
        cost_add(&call->cost, cost);
}

static void enter(Walk *walk, StackId id)
{
    const Code *code = walk->code;
    const Stack *stack = code_stack(code, id);
    ScopeId caller = stack->parent != NO_ID
                         ? code_frame(code, code_stack(code, stack->parent)->frame)->scope
                         : NO_ID;

    for (guint depth = code_site_count(code, stack->frame); depth-- > 0;) {
        ScopeId scope = code_scope_at(code, stack->frame, depth);
        FunctionId function = code_scope(code, scope)->site.function;
        if (caller != NO_ID)
            add(walk, caller, function, walk->totals[id], walk->hits[id].hits);
        walk->open_calls[function]++;
        caller = scope;
    }
    if (!cost_is_nothing(walk->costs->by_stack[id]))
        add(walk, caller, NO_ID, walk->costs->by_stack[id], 0);
}

static void leave(Walk *walk, StackId id)
{
    FrameId frame = code_stack(walk->code, id)->frame;
    for (guint depth = 0; depth < code_site_count(walk->code, frame); depth++)
        walk->open_calls[code_site(walk->code, frame, depth)->function]--;
}

/* Returns the first of the outermost frames. */
static StackId link_stacks(Walk *walk)
{
    StackId first_outermost = NO_ID;
    for (StackId id = 0; id < walk->code->stacks->len; id++)
        walk->first_child[id] = NO_ID;

    for (StackId id = walk->code->stacks->len; id-- > 0;) {
        StackId parent = code_stack(walk->code, id)->parent;
        StackId *first = parent != NO_ID ? &walk->first_child[parent] : &first_outermost;

        if (cost_is_nothing(walk->totals[id]))
            continue;

        walk->next_sibling[id] = *first;
        *first = id;
    }
    return first_outermost;
}

/* The stack after `id`, depth first; those that are done with are left on the way. */
static StackId advance(Walk *walk, StackId id)
{
    if (walk->first_child[id] != NO_ID)
        return walk->first_child[id];

    for (; id != NO_ID; id = code_stack(walk->code, id)->parent) {
        leave(walk, id);
        if (walk->next_sibling[id] != NO_ID)
            return walk->next_sibling[id];
    }
    return NO_ID;
}

static int compare_calls(gconstpointer first, gconstpointer second)
{
    const CallSite *a = first;
    const CallSite *b = second;

    if (a->site.function != b->site.function)
        return ORDER_ASCENDING(a->site.function, b->site.function);
    if (a->site.file != b->site.file)
        return g_strcmp0(a->site.file, b->site.file);
    if (a->site.line != b->site.line)
        return ORDER_ASCENDING(a->site.line, b->site.line);
    return ORDER_DESCENDING(a->callee, b->callee);
}

/* A line has many instructions. */
static GArray *join_equal(GArray *parts)
{
    GArray *joined = g_array_new(FALSE, FALSE, sizeof(CallSite));
    g_array_sort(parts, compare_calls);

    for (guint i = 0; i < parts->len; i++) {
        const CallSite *part = &g_array_index(parts, CallSite, i);
        if (i == 0 || compare_calls(part - 1, part) != 0)
            g_array_append_vals(joined, &(CallSite){part->site, part->callee}, 1);

        CallSite *sum = &g_array_index(joined, CallSite, joined->len - 1);
        cost_add(&sum->cost, part->cost);
        sum->hits += part->hits;
    }
    return joined;
}

GArray *call_sites_new(const Query *query)
{
    const Code *code = query->code;
    const Costs *costs = query_costs(query);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(CallSite));
    g_autoptr(IdMap) indexes = id_map_new();
    g_autofree guint *open_calls = g_new0(guint, code->functions->len);
    g_autofree Cost *totals = query_sum_inclusive(query);
    g_autofree StackId *first_child = g_new(StackId, code->stacks->len);
    g_autofree StackId *next_sibling = g_new(StackId, code->stacks->len);
    const Cost *hits = metric_counts_calls(query->metric) ? costs->by_stack : totals;
    Walk walk = {code, costs, hits, parts, indexes, open_calls, totals, first_child, next_sibling};

    for (StackId id = link_stacks(&walk); id != NO_ID; id = advance(&walk, id))
        enter(&walk, id);
    return join_equal(parts);
}
