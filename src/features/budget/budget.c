#include "features/budget/budget.h"

#include "features/budget/stack_roles.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

#define SMALLEST_NAMED_SHARE 0.01

typedef struct {
    const Query *query;
    const StackRole *roles;
    Budget whole;
    Budget *processes; /* By position. */
    GArray *threads;
    GArray *ranks;
} Budgets;

static const struct {
    const char *name;
    const char *title;
    const char *phrase;
    ColourIndex colour;
} kinds[BUDGET_KIND_COUNT] = {
    [BUDGET_COMPUTE] = {"compute", N_("Computing"), N_("computing"), COLOUR_WORKING},
    [BUDGET_SYSTEM] = {"system", N_("System"), N_("in the kernel"), 5},
    [BUDGET_MPI] = {"mpi", N_("MPI"), N_("in MPI"), COLOUR_IN_MPI},
    [BUDGET_OPENMP] = {"openmp", N_("OpenMP"), N_("in OpenMP's runtime"), 3},
    [BUDGET_LOCK] = {"lock", N_("Locks"), N_("waiting for other threads"), 6},
    [BUDGET_IO] = {"io", N_("I/O"), N_("waiting for I/O"), 2},
    [BUDGET_SLEEP] = {"sleep", N_("Sleep"), N_("asleep"), 4},
    [BUDGET_READY] = {"ready", N_("No free CPU"), N_("waiting for a CPU"), 7},
    [BUDGET_UNKNOWN] = {"unknown", N_("Unknown"), N_("unknown"), COLOUR_OTHER},
};

const char *budget_kind_name(BudgetKind kind)
{
    return kinds[kind].name;
}

const char *budget_kind_title(BudgetKind kind)
{
    return _(kinds[kind].title);
}

ColourIndex budget_kind_colour(BudgetKind kind)
{
    return kinds[kind].colour;
}

static void add_use(Budget *budget, const TimeUse *use, StackRole role)
{
    if (use->is_idle) {
        budget->idle += use->seconds;
        return;
    }
    budget->seconds[use->kind] += use->seconds;
    budget->total += use->seconds;

    if (time_use_lacks_cpu(use))
        budget->without_cpu += use->seconds;
    else if (use->reason == NOT_A_WAIT || (use->wait == NULL && use->stack != NO_ID))
        budget->on_cpu += use->seconds;

    if (use->kind == BUDGET_SYSTEM && use->label == SAMPLE_IN_PAGE_FAULT)
        budget->system_faults += use->seconds;
    else if (use->kind == BUDGET_SYSTEM && role.call == CALL_IO)
        budget->system_in_io += use->seconds;
    else if (use->reason == WAIT_PAGING)
        budget->io_faults += use->seconds;
    else if (role.place == PLACE_OPENMP_BARRIER)
        budget->openmp_at_barriers += use->seconds;
    else if (use->reason == WAIT_BARRIER)
        budget->lock_at_barriers += use->seconds;
    else if (use->kind == BUDGET_UNKNOWN && use->reason == NOT_A_WAIT)
        budget->unknown_on_cpu += use->seconds;
}

static void add_budget(Budget *sum, const Budget *part)
{
    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++)
        sum->seconds[kind] += part->seconds[kind];
    sum->total += part->total;
    sum->idle += part->idle;
    sum->system_in_io += part->system_in_io;
    sum->system_faults += part->system_faults;
    sum->io_faults += part->io_faults;
    sum->openmp_at_barriers += part->openmp_at_barriers;
    sum->lock_at_barriers += part->lock_at_barriers;
    sum->unknown_on_cpu += part->unknown_on_cpu;
    sum->on_cpu += part->on_cpu;
    sum->without_cpu += part->without_cpu;
}

static void visit_use(const TimeUse *use, gpointer data)
{
    Budgets *budgets = data;
    GArray *threads = budgets->threads;
    StackRole role = use->stack != NO_ID ? budgets->roles[use->stack] : (StackRole){0};

    add_use(&budgets->processes[use->position], use, role);
    if (use->thread == NULL)
        return;

    if (threads->len == 0 || budget_part(threads, threads->len - 1)->thread != use->thread) {
        BudgetPart part = {query_process_index(budgets->query, use->position), use->thread};
        g_array_append_val(threads, part);
    }
    add_use(&g_array_index(threads, BudgetPart, threads->len - 1).budget, use, role);
}

static int compare_threads(gconstpointer first, gconstpointer second)
{
    const BudgetPart *a = first;
    const BudgetPart *b = second;
    return a->process != b->process ? ORDER_ASCENDING(a->process, b->process)
                                    : ORDER_ASCENDING(a->thread->tid, b->thread->tid);
}

static Budgets *budgets_new(const Query *query)
{
    g_autofree Budget *processes = g_new0(Budget, query->processes->len);
    Budgets budgets = {query, query_stack_roles(query), .processes = processes,
                       .threads = g_array_new(FALSE, FALSE, sizeof(BudgetPart)),
                       .ranks = g_array_new(FALSE, FALSE, sizeof(BudgetPart))};
    budget_visit_coarsely(query, visit_use, &budgets);
    g_array_sort(budgets.threads, compare_threads);

    for (guint i = 0; i < query->processes->len; i++)
        add_budget(&budgets.whole, &processes[i]);
    for (RankGroup group = {0}; rank_group_next(query, &group);) {
        BudgetPart rank = {query_process_index(query, group.first)};
        for (guint i = group.first; i < group.end; i++)
            add_budget(&rank.budget, &processes[i]);
        g_array_append_val(budgets.ranks, rank);
    }
    budgets.processes = NULL;
    return g_memdup2(&budgets, sizeof budgets);
}

static void budgets_free(Budgets *budgets)
{
    g_array_unref(budgets->threads);
    g_array_unref(budgets->ranks);
    g_free(budgets);
}

static const Budgets *query_budgets(const Query *query);
QUERY_DEFINE_CACHED(const Budgets *, query_budgets, budgets_new, budgets_free)

const Budget *query_budget(const Query *query)
{
    return &query_budgets(query)->whole;
}

const GArray *query_budget_ranks(const Query *query)
{
    return query_budgets(query)->ranks;
}

const GArray *query_budget_threads(const Query *query)
{
    return query_budgets(query)->threads;
}

gboolean query_has_waits(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->waits != NULL)
            return TRUE;
    }
    return FALSE;
}

gboolean query_has_budget(const Query *query)
{
    return query_has_waits(query) || query_has_readings(query);
}

guint budget_count_working_threads(const Query *query)
{
    const GArray *threads = query_budget_threads(query);
    guint working = 0;
    for (guint i = 0; i < threads->len; i++) {
        const BudgetPart *part = budget_part(threads, i);
        working += !part->thread->is_idle || part->budget.idle == 0;
    }
    return working;
}

double budget_own_seconds(const Budget *budget)
{
    const double *seconds = budget->seconds;
    return seconds[BUDGET_COMPUTE] + seconds[BUDGET_SYSTEM] + seconds[BUDGET_LOCK] +
           seconds[BUDGET_IO] + seconds[BUDGET_SLEEP] - budget->lock_at_barriers;
}

/* A trigger or a filter can leave the threads less time than the run has. */
double budget_run_seconds(const Query *query, double thread_seconds)
{
    double total = query_budget(query)->total;
    double elapsed = query->to - query->from;
    return total > elapsed && elapsed > 0 ? thread_seconds * elapsed / total : thread_seconds;
}

static int compare_kinds(gconstpointer first, gconstpointer second, gpointer budget)
{
    const double *seconds = ((const Budget *)budget)->seconds;
    return ORDER_DESCENDING(seconds[*(const BudgetKind *)first],
                            seconds[*(const BudgetKind *)second]);
}

char *budget_describe(const Query *query)
{
    const Budget *budget = query_budget(query);
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(BudgetKind));
    for (BudgetKind kind = 0; kind < BUDGET_KIND_COUNT; kind++) {
        if (budget_share(budget, kind) >= SMALLEST_NAMED_SHARE)
            g_array_append_val(named, kind);
    }
    g_array_sort_with_data(named, compare_kinds, (gpointer)budget);

    GString *text = g_string_new(NULL);
    for (guint i = 0; i < named->len; i++) {
        BudgetKind kind = g_array_index(named, BudgetKind, i);
        g_string_append(text, i > 0 ? ", " : "");
        /* Translators: "52% computing" */
        g_string_append_printf(text, _("%.0f%% %s"), 100 * budget_share(budget, kind),
                               _(kinds[kind].phrase));
    }
    return g_string_free(text, FALSE);
}
