#include "features/job/verdict.h"

#include "features/budget/budget.h"

#include <glib/gi18n.h>

#define SMALLEST_NAMED_SHARE 0.1

/* A thread that spins for another would gain nothing by a CPU, unless that other has none too. So
 * the wait for one must lead outside the runtimes, and over all. */
static gboolean is_starved(const Budget *budget, const double parts[BOUND_COUNT])
{
    double ready = budget->seconds[BUDGET_READY];
    double in_runtimes = budget->seconds[BUDGET_MPI] + budget->seconds[BUDGET_OPENMP];
    return ready > parts[BOUND_BY_CPU] && ready > parts[BOUND_BY_MEMORY] &&
           ready > parts[BOUND_BY_IO] && ready > parts[BOUND_BY_WAITING] - in_runtimes &&
           budget->without_cpu > parts[BOUND_BY_WAITING] - budget_ready_in_runtimes(budget);
}

Verdict verdict_of(const Query *query)
{
    const Budget *budget = query_budget(query);
    const double *seconds = budget->seconds;
    const double parts[BOUND_COUNT] = {
        [BOUND_BY_CPU] = seconds[BUDGET_COMPUTE] + seconds[BUDGET_SYSTEM] - budget->system_faults -
                         budget->system_in_io + budget->unknown_on_cpu,
        [BOUND_BY_MEMORY] = budget->system_faults + budget->io_faults,
        [BOUND_BY_IO] = seconds[BUDGET_IO] - budget->io_faults + budget->system_in_io,
        [BOUND_BY_WAITING] = seconds[BUDGET_MPI] + seconds[BUDGET_OPENMP] + seconds[BUDGET_LOCK] +
                             seconds[BUDGET_SLEEP] + seconds[BUDGET_UNKNOWN] -
                             budget->unknown_on_cpu,
    };

    Verdict verdict = {BOUND_BY_CPU, .is_starved = is_starved(budget, parts)};
    for (Bound bound = 0; bound < BOUND_COUNT && budget->total > 0; bound++) {
        verdict.shares[bound] = parts[bound] / budget->total;

        /* Without CPUs, threads wait for each other whatever the program is like. */
        if (verdict.shares[bound] > verdict.shares[verdict.bound] &&
            !(verdict.is_starved && bound == BOUND_BY_WAITING))
            verdict.bound = bound;
    }
    return verdict;
}

static const struct {
    const char *kind;
    const char *title;
} names[BOUND_COUNT] = {
    [BOUND_BY_CPU] = {"cpu-bound", N_("CPU-bound")},
    [BOUND_BY_MEMORY] = {"memory-bound", N_("Memory-bound")},
    [BOUND_BY_IO] = {"io-bound", N_("I/O-bound")},
    [BOUND_BY_WAITING] = {"wait-bound", N_("Wait-bound")},
};

const char *verdict_kind(const Verdict *verdict)
{
    return names[verdict->bound].kind;
}

const char *verdict_title(const Verdict *verdict)
{
    return _(names[verdict->bound].title);
}

static char *describe_cpu_bound(const Budget *budget, double percent)
{
    if (budget->unknown_on_cpu > SMALLEST_NAMED_SHARE * budget->total)
        return g_strdup_printf(
            _("The job is CPU-bound: it is on a CPU for about %.0f%% of its time."), percent);
    return g_strdup_printf(_("The job is CPU-bound: it computes for about %.0f%% of its time."),
                           percent);
}

static char *describe_bound(const Verdict *verdict, const Budget *budget)
{
    double percent = 100 * verdict->shares[verdict->bound];

    switch (verdict->bound) {
    case BOUND_BY_CPU:
        return describe_cpu_bound(budget, percent);
    case BOUND_BY_MEMORY:
        return g_strdup_printf(
            _("The job is memory-bound: about %.0f%% of its time goes to page faults or swapping."),
            percent);
    case BOUND_BY_IO:
        return g_strdup_printf(
            _("The job is I/O-bound: about %.0f%% of its time goes to reading and writing."),
            percent);
    default:
        return g_strdup_printf(_("The job is wait-bound: it waits for about %.0f%% of its time."),
                               percent);
    }
}

static const char *advise(const Verdict *verdict, const Query *query)
{
    const Budget *budget = query_budget(query);

    switch (verdict->bound) {
    case BOUND_BY_CPU:
        return query->metric != NULL ? _("Open the routines view next.")
                                     : _("Record it with vmon, and open the routines view next.");
    case BOUND_BY_MEMORY:
        return _("Open the memory view next.");
    case BOUND_BY_IO:
        if (query_has_files(query))
            return _("Open the files view next.");
        if (budget->system_in_io > budget->seconds[BUDGET_IO])
            return _("Record it with vmon --io, and open the files view next.");
        G_GNUC_FALLTHROUGH;
    default:
        return query_has_waits(query) ? _("Open the waiting view next.")
                                      : _("Record it with vmon, and open the waiting view next.");
    }
}

static char *describe_starved(const Verdict *verdict, const Query *query)
{
    const Budget *budget = query_budget(query);
    double percent = 100 * verdict->shares[verdict->bound];
    double in_runtimes = budget_ready_in_runtimes(budget) / budget->total;
    GString *text = g_string_new(NULL);

    if (in_runtimes < SMALLEST_NAMED_SHARE)
        g_string_printf(
            text,
            _("The job is starved of CPU: it waits for a free one for about %.0f%% of its time."),
            100 * budget_share(budget, BUDGET_READY));
    else
        g_string_printf(text,
                        _("The job is starved of CPU: it waits for a free one for about %.0f%% of "
                          "its time, and for another %.0f%% inside MPI or OpenMP."),
                        100 * budget_share(budget, BUDGET_READY), 100 * in_runtimes);

    g_string_append_c(text, ' ');
    if (verdict->bound == BOUND_BY_MEMORY)
        g_string_append_printf(
            text, _("Otherwise it is memory-bound: about %.0f%% goes to page faults or swapping."),
            percent);
    else if (verdict->bound == BOUND_BY_IO)
        g_string_append_printf(
            text, _("Otherwise it is I/O-bound: about %.0f%% goes to reading and writing."),
            percent);
    else
        g_string_append_printf(text, _("Its own work, about %.0f%%, is CPU-bound."), percent);
    g_string_append_printf(text, " %s", _("Open the budget view next."));
    return g_string_free(text, FALSE);
}

char *verdict_describe(const Verdict *verdict, const Query *query)
{
    if (verdict->is_starved)
        return describe_starved(verdict, query);

    const Budget *budget = query_budget(query);
    g_autofree char *bound = describe_bound(verdict, budget);
    GString *text = g_string_new(bound);

    if (budget_share(budget, BUDGET_READY) >= SMALLEST_NAMED_SHARE) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("For another %.0f%% of its time, it waits for a free CPU."),
                               100 * budget_share(budget, BUDGET_READY));
    }
    g_string_append_printf(text, " %s", advise(verdict, query));
    return g_string_free(text, FALSE);
}
