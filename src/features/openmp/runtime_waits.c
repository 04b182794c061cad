#include "features/openmp/runtime_waits.h"

#include "features/budget/budget.h"
#include "features/waiting/waiting.h"
#include "present/finding.h"

#include <glib/gi18n.h>
#include <math.h>

#define LARGE_WAITING_SHARE 0.2
#define SHARE_THAT_IS_ALWAYS_TOLD 0.4
#define SMALLEST_WAITING_SECONDS 0.2
#define CROWDED_SHARE 0.2

/* An effect ranks just behind its cause. */
#define RANK_BEHIND_CAUSE 0.99

static const WaitSum *find_longest_wait(const Query *query)
{
    const GArray *rows = query_waiting(query)->rows;
    for (guint i = 0; i < rows->len; i++) {
        if (wait_sum_at(rows, i)->reason == WAIT_OPENMP)
            return wait_sum_at(rows, i);
    }
    return NULL;
}

/* The phrase completes "They wait longest ...". */
static const char *describe_wait(const WaitSum *wait)
{
    if (wait->name == marker_name(MARKER_LOCK))
        return _("for a critical section or a lock");
    if (wait->name == marker_name(MARKER_IDLE))
        return _("for the next parallel region");
    return wait->name == marker_name(MARKER_BARRIER) ? _("at a barrier")
                                                     : _("for the runtime to share out work");
}

static gboolean explains_most(const Budget *budget, double seconds)
{
    return 2 * seconds >= budget->seconds[BUDGET_OPENMP];
}

/* Names only a cause that was measured. */
static const char *advise(const Budget *budget, const WaitCauses *causes, const WaitSum *longest)
{
    if (longest->name == marker_name(MARKER_LOCK))
        return _("Do less inside critical sections and locks, or use a reduction or atomic.");
    if (explains_most(budget, causes->imbalances))
        return _("Uneven shares of the work cause most of that wait, so even them out first.");
    if (explains_most(budget, causes->short_regions))
        return _("Most of that wait is in very short regions, of less than 0.1 ms each. Make an "
                 "outer loop parallel instead, or join neighbouring regions.");
    if (longest->name == marker_name(MARKER_IDLE))
        return _("Put more of the work into parallel regions, or use fewer threads. "
                 "OMP_WAIT_POLICY=passive leaves the CPUs to others meanwhile.");
    if (explains_most(budget, causes->blocked_threads))
        return _("They wait for a thread that is blocked. Shorten its wait, or move that out of "
                 "the parallel region.");
    if (budget->without_cpu >= CROWDED_SHARE * budget->total)
        return _("Threads often had no CPU, and one that has none holds up its team. Run no more "
                 "threads than there are free cores.");
    return _("The regions view shows in which region they wait, and which thread works longest.");
}

static char *describe(const Query *query, const WaitSum *longest)
{
    g_autofree char *cost =
        waiting_describe_cost(query, query_budget(query)->seconds[BUDGET_OPENMP]);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Threads spend %s waiting or spinning in OpenMP's runtime."), cost);
    g_string_append_c(text, ' ');

    if (longest->waiter.function != NO_ID) {
        g_autofree char *place = finding_describe_site(query, &longest->waiter);
        g_string_append_printf(text, _("They wait longest %s, in %s."), describe_wait(longest),
                               place);
    } else {
        g_string_append_printf(text, _("They wait longest %s."), describe_wait(longest));
    }
    return g_string_free(text, FALSE);
}

/* It costs what the imbalances leave unexplained. */
void runtime_waits_add_finding(const Query *query, const WaitCauses *causes, GArray *findings)
{
    const Budget *budget = query_budget(query);
    double whole = budget->total - budget->seconds[BUDGET_READY];
    double all = budget->seconds[BUDGET_OPENMP];
    double unexplained = fmax(all - causes->imbalances - causes->other_imbalances, 0);
    if (all < SMALLEST_WAITING_SECONDS ||
        (unexplained < LARGE_WAITING_SHARE * whole && all < SHARE_THAT_IS_ALWAYS_TOLD * whole))
        return;

    const WaitSum *longest = find_longest_wait(query);
    Finding finding = {
        .kind = "waiting",
        .title = _("OpenMP"),
        .view = query_has_waits(query) ? "waiting" : "budget",
        .text = describe(query, longest),
        .function = longest->waiter.function,
        .process = NO_ID,
        .seconds = budget_run_seconds(query, unexplained),
        .line = longest->waiter,
        .advice = g_strdup(advise(budget, causes, longest)),
    };
    if (explains_most(budget, causes->imbalances))
        finding.ranking_seconds = fmin(finding.seconds, RANK_BEHIND_CAUSE * causes->largest_saving);
    g_array_append_val(findings, finding);
}
