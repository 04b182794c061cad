#include "features/budget/imbalance.h"

#include "present/finding.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_SHARE 0.1
#define SMALLEST_SECONDS 0.05

/* The threads of one process that meet at barriers. */
typedef struct {
    const BudgetPart *straggler; /* It is occupied the longest. */
    GHashTable *members;
    double mean_wait;
    double mean_own;
    double mean_blocked;
    gboolean is_of_openmp;
} Team;

static double barrier_seconds(const Budget *budget)
{
    return budget->openmp_at_barriers + budget->lock_at_barriers;
}

static double blocked_seconds(const Budget *budget)
{
    return budget_own_seconds(budget) - budget->seconds[BUDGET_COMPUTE] -
           budget->seconds[BUDGET_SYSTEM];
}

/* The thread that is always last has never waited, so it is known by its work. */
static Team find_team(const GArray *threads, guint first, guint end)
{
    Team team = {budget_part(threads, first), g_hash_table_new(NULL, NULL)};

    for (guint i = first; i < end; i++) {
        const BudgetPart *part = budget_part(threads, i);
        if (budget_own_seconds(&part->budget) > budget_own_seconds(&team.straggler->budget))
            team.straggler = part;
    }
    for (guint i = first; i < end; i++) {
        const BudgetPart *part = budget_part(threads, i);
        if (part != team.straggler && barrier_seconds(&part->budget) == 0)
            continue;
        g_hash_table_add(team.members, (gpointer)part->thread);
        team.mean_wait += barrier_seconds(&part->budget);
        team.mean_own += budget_own_seconds(&part->budget);
        team.mean_blocked += blocked_seconds(&part->budget);
        team.is_of_openmp |= part->budget.openmp_at_barriers > 0;
    }

    guint count = MAX(g_hash_table_size(team.members), 1);
    team.mean_wait /= count;
    team.mean_own /= count;
    team.mean_blocked /= count;
    return team;
}

static void team_clear(Team *team)
{
    g_hash_table_unref(team->members);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Team, team_clear)

/* It must both do more and wait less: on a crowded machine the waits alone differ by chance.
 * Uneven computing in OpenMP is found region by region. */
static double saving_of(const Team *team)
{
    if (g_hash_table_size(team->members) < 2)
        return 0;

    const Budget *last = &team->straggler->budget;
    double excess = budget_own_seconds(last) - team->mean_own;
    if (team->is_of_openmp)
        excess = fmin(excess, blocked_seconds(last) - team->mean_blocked);

    double saving = fmin(excess, team->mean_wait - barrier_seconds(last));
    return saving >= fmax(SMALLEST_SECONDS, SMALLEST_SHARE * budget_own_seconds(last)) ? saving : 0;
}

static guint end_of_process(const GArray *threads, guint first)
{
    guint end = first;
    while (end < threads->len &&
           budget_part(threads, end)->process == budget_part(threads, first)->process)
        end++;
    return end;
}

const Thread *budget_blocked_straggler(const Query *query, const Process *process)
{
    const GArray *threads = query_budget_threads(query);

    for (guint first = 0; first < threads->len; first = end_of_process(threads, first)) {
        if (profile_process(query->profile, budget_part(threads, first)->process) != process)
            continue;
        g_auto(Team) team = find_team(threads, first, end_of_process(threads, first));
        return team.is_of_openmp && saving_of(&team) > 0 ? team.straggler->thread : NULL;
    }
    return NULL;
}

typedef struct {
    const Lateness *lateness;
    double *by_stack;
} Excess;

static void add_to_excess(const TimeUse *use, gpointer data)
{
    const Excess *excess = data;
    const Lateness *lateness = excess->lateness;
    Budget alone = {0};
    alone.seconds[use->kind] = use->seconds;

    if (use->stack == NO_ID || use->is_idle || use->reason == WAIT_BARRIER ||
        budget_own_seconds(&alone) == 0 || !lateness->is_peer(use, lateness->data))
        return;
    excess->by_stack[use->stack] -= use->seconds / lateness->peer_count;
    if (lateness->is_late(use, lateness->data))
        excess->by_stack[use->stack] += use->seconds;
}

FunctionId budget_cause_of_lateness(const Query *query, const Lateness *lateness)
{
    guint stack_count = query->profile->code->stacks->len;
    g_autofree double *by_stack = g_new0(double, stack_count + 1);
    g_autofree double *by_function = g_new0(double, query->code->functions->len + 1);
    budget_visit(query, add_to_excess, &(Excess){lateness, by_stack});

    for (StackId id = 0; id < stack_count; id++) {
        const Site *site = by_stack[id] != 0 ? budget_calling_site(query, id) : NULL;
        if (site != NULL)
            by_function[site->function] += by_stack[id];
    }

    FunctionId cause = NO_ID;
    for (FunctionId id = 0; id < query->code->functions->len; id++) {
        if (by_function[id] > (cause != NO_ID ? by_function[cause] : 0))
            cause = id;
    }
    return cause;
}

static gboolean is_straggler(const TimeUse *use, gconstpointer team)
{
    return use->thread == ((const Team *)team)->straggler->thread;
}

static gboolean is_member(const TimeUse *use, gconstpointer team)
{
    return g_hash_table_contains(((const Team *)team)->members, use->thread);
}

static char *describe(const Query *query, const Team *team, double saving, FunctionId cause)
{
    const BudgetPart *last = team->straggler;
    g_autofree char *saved = unit_format(UNIT_SECONDS, saving);
    g_autofree char *most = unit_format(UNIT_SECONDS, budget_own_seconds(&last->budget));
    g_autofree char *mean = unit_format(UNIT_SECONDS, team->mean_own);

    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    _("The other threads of %s wait at barriers for thread %u: it is occupied for "
                      "%s, and the mean is %s. Even shares would save %s."),
                    profile_process(query->profile, last->process)->label, last->thread->tid, most,
                    mean, saved);
    if (cause != NO_ID) {
        g_autofree char *name = finding_short_name(query, cause);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("The largest difference is in %s."), name);
    }
    return g_string_free(text, FALSE);
}

/* The ranks of a job are alike, so the worst process speaks for all. */
void imbalance_add_findings(const Query *query, GArray *findings)
{
    const GArray *threads = query_budget_threads(query);
    guint worst = 0;
    double saving = 0;

    for (guint first = 0; first < threads->len; first = end_of_process(threads, first)) {
        g_auto(Team) team = find_team(threads, first, end_of_process(threads, first));
        if (saving_of(&team) > saving) {
            saving = saving_of(&team);
            worst = first;
        }
    }
    if (saving == 0)
        return;

    g_auto(Team) team = find_team(threads, worst, end_of_process(threads, worst));
    Lateness lateness = {is_straggler, is_member, &team, g_hash_table_size(team.members)};
    FunctionId cause = budget_cause_of_lateness(query, &lateness);
    Finding finding = {
        .kind = "imbalance",
        .title = _("Imbalance"),
        .view = "budget",
        .text = describe(query, &team, saving, cause),
        .function = cause,
        .process = team.straggler->process,
        .seconds = saving,
        .advice =
            g_strdup(_("Give that thread less of the shared work. If it has work that no other "
                       "thread does, have it do that while the others are not waiting for it.")),
    };
    g_array_append_val(findings, finding);
}
