#include "query/costs.h"

#include "query/cost_walk.h"

static inline void add_to_stack(StackId stack, Cost cost, gpointer by_stack)
{
    cost_add(&((Cost *)by_stack)[stack], cost);
}

static Costs *costs_new(const Query *query)
{
    const Code *recorded = query->profile->code;
    g_autofree Cost *by_recorded = g_new0(Cost, recorded->stacks->len);
    for (guint i = 0; i < query->processes->len; i++)
        cost_walk(query, query_process(query, i), add_to_stack, by_recorded);

    Costs *costs = g_new0(Costs, 1);
    costs->by_stack = g_new0(Cost, query->code->stacks->len);
    costs->by_frame = g_new0(Cost, query->code->frames->len);

    for (StackId id = 0; id < recorded->stacks->len; id++) {
        StackId shown = query->shown_stacks[id];
        Cost cost = cost_not_negative(by_recorded[id]);
        if (shown == NO_ID || cost_is_nothing(cost))
            continue;

        /* A caller that is charged with a routine's time was not called any more often. */
        if (metric_counts_calls(query->metric) && code_stack_site(recorded, id)->function !=
                                                      code_stack_site(query->code, shown)->function)
            cost.hits = 0;
        cost_add(&costs->by_stack[shown], cost);
        cost_add(&costs->by_frame[code_stack(query->code, shown)->frame], cost);
        cost_add(&costs->total, cost);
    }
    return costs;
}

static void costs_free(Costs *costs)
{
    g_free(costs->by_stack);
    g_free(costs->by_frame);
    g_free(costs);
}

QUERY_DEFINE_CACHED(const Costs *, query_costs, costs_new, costs_free)

Cost *query_sum_inclusive(const Query *query)
{
    const Code *code = query->code;
    Cost *totals = g_memdup2(query_costs(query)->by_stack, code->stacks->len * sizeof(Cost));

    for (StackId id = code->stacks->len; id-- > 0;) {
        if (code_stack(code, id)->parent != NO_ID)
            cost_add(&totals[code_stack(code, id)->parent], totals[id]);
    }
    return totals;
}

Cost query_sum_metric(const Query *query, const Metric *metric)
{
    if (metric == query->metric)
        return query_total(query);

    g_autoptr(Query) other = query_new_like(query, metric, query->filter);
    return query_total(other);
}

gboolean query_has_samples(const Query *query)
{
    return !cost_is_nothing(query_total(query));
}

double query_amount(const Query *query, Cost cost)
{
    return query->metric != NULL ? (double)cost.weight / query->metric->steps_per_unit : 0;
}

double query_share(const Query *query, Cost cost)
{
    guint64 total = query_total(query).weight;
    return total > 0 ? (double)cost.weight / (double)total : 0;
}

char *query_describe_cost(const Query *query, Cost cost)
{
    g_autofree char *amount = unit_format(query_unit(query), query_amount(query, cost));
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    return g_strdup_printf("%s (%s)", amount, share);
}
