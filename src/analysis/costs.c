#include "analysis/costs.h"

#include "analysis/cost_walk.h"
#include "analysis/routine_patterns.h"

static inline void add_to_stack(StackId stack, Cost cost, gpointer by_stack)
{
    cost_add(&((Cost *)by_stack)[stack], cost);
}

static gboolean is_in_named_function(const Code *code, LocationId location, const Filter *filter)
{
    for (guint depth = 0; depth < code_location(code, location)->site_count; depth++) {
        FunctionId function = code_site(code, location, depth)->function;
        if (filter_names_function(filter, code_function(code, function)))
            return TRUE;
    }
    return FALSE;
}

static void drop_stacks_outside_function(StackId *shown, const Code *code, const Filter *filter)
{
    g_autofree gboolean *is_within = g_new(gboolean, code->stacks->len);

    for (StackId id = 0; id < code->stacks->len; id++) {
        const Stack *stack = code_stack(code, id);
        is_within[id] = (stack->parent != NO_ID && is_within[stack->parent]) ||
                        is_in_named_function(code, stack->location, filter);
    }
    for (StackId id = 0; id < code->stacks->len; id++) {
        if (!is_within[shown[id]])
            shown[id] = NO_ID;
    }
}

static StackId *map_stacks(const Code *code, const Filter *filter)
{
    StackId *shown = g_new(StackId, code->stacks->len);
    for (StackId id = 0; id < code->stacks->len; id++)
        shown[id] = filter->shows_runtime ? id : code_folded_stack(code, id);
    if (filter->within != NULL)
        drop_stacks_outside_function(shown, code, filter);
    return shown;
}

/* The patterns that were given for the recording are about its calls, and can be overridden. */
static gboolean *find_hidden_functions(const Profile *profile, const Filter *filter,
                                       gboolean is_traced)
{
    if (is_traced && filter->included == NULL && filter->excluded == NULL)
        return routine_patterns_hide(profile->code, profile->included_routines,
                                     profile->excluded_routines);
    return routine_patterns_hide(profile->code, filter->included, filter->excluded);
}

Costs *costs_new(const Profile *profile, const Filter *filter, EventId event)
{
    const Code *code = profile->code;
    Costs *costs = g_new0(Costs, 1);
    costs->is_traced = event != NO_ID && profile_event(profile, event)->is_traced;
    costs->by_stack = g_new0(Cost, code->stacks->len);
    costs->by_location = g_new0(Cost, code->locations->len);
    costs->shown_stacks = map_stacks(code, filter);
    costs->is_hidden = find_hidden_functions(profile, filter, costs->is_traced);

    g_autofree Cost *recorded = g_new0(Cost, code->stacks->len);
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (filter_keeps_process(filter, process))
            cost_walk(profile, process, filter, event, add_to_stack, recorded);
    }

    for (StackId id = 0; id < code->stacks->len; id++) {
        StackId shown = costs->shown_stacks[id];
        Cost cost = cost_not_negative(recorded[id]);
        if (shown == NO_ID)
            continue;

        cost_add(&costs->by_stack[shown], cost);
        cost_add(&costs->by_location[code_stack(code, shown)->location], cost);
        cost_add(&costs->total, cost);
    }
    return costs;
}

void costs_free(Costs *costs)
{
    g_free(costs->by_stack);
    g_free(costs->by_location);
    g_free(costs->shown_stacks);
    g_free(costs->is_hidden);
    g_free(costs);
}
