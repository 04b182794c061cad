/* What a share of some metric costs the run, by the budget. */

#include "features/budget/budget.h"

#include "query/costs.h"

#include <math.h>

/* Other profilers' files have no budget, and some have no elapsed time. */
static double seconds_without_budget(const Query *query)
{
    double elapsed = query->to - query->from;
    if (query_unit(query) != UNIT_SECONDS)
        return elapsed;

    double measured = query_amount(query, query_total(query));
    return elapsed > 0 ? fmin(elapsed, measured) : measured;
}

void budget_charge_finding(const Query *query, double share, Finding *finding)
{
    gboolean is_of_processor = metric_is_of_processor(query->metric);
    gboolean is_time = query_unit(query) == UNIT_SECONDS;
    if (!is_of_processor && !is_time)
        return;
    if (!query_has_budget(query) || query_budget(query)->total <= 0) {
        finding->seconds = share * seconds_without_budget(query);
        return;
    }

    const Budget *budget = query_budget(query);
    double whole = is_time ? query_amount(query, query_total(query)) : budget->on_cpu;
    if (is_of_processor)
        whole = fmin(whole, budget->on_cpu);
    finding->seconds = budget_run_seconds(query, fmin(share * whole, budget->total));

    /* Waits grow on a crowded machine, and must not overtake the work for that. */
    if (is_of_processor && budget->on_cpu > 0)
        finding->ranking_seconds = finding->seconds * (1 + budget->without_cpu / budget->on_cpu);
}

typedef struct {
    const Query *query;
    double *seconds; /* By function. */
} IdleTimes;

static void add_idle_time(const TimeUse *use, gpointer data)
{
    const IdleTimes *idle = data;
    const Query *query = idle->query;
    if (!use->is_idle || (use->wait == NULL && metric_means(query->metric, MEANING_BLOCKED)))
        return;
    idle->seconds[code_stack_site(query->code, query->shown_stacks[use->stack])->function] +=
        use->seconds;
}

static double *sum_idle_times(const Query *query)
{
    IdleTimes idle = {query, g_new0(double, query->code->functions->len)};
    budget_visit(query, add_idle_time, &idle);
    return idle.seconds;
}

static const double *query_idle_times(const Query *query);
QUERY_DEFINE_CACHED(const double *, query_idle_times, sum_idle_times, g_free)

double budget_idle_share_of(const Query *query, FunctionId function)
{
    if (!metric_means(query->metric, MEANING_WALL) && !metric_means(query->metric, MEANING_BLOCKED))
        return 0;

    double seconds = query_idle_times(query)[function];
    return seconds > 0 ? seconds / query_amount(query, query_total(query)) : 0;
}
