#include "features/waiting/waiting_findings.h"

#include "features/waiting/waiting.h"
#include "model/abbreviation.h"
#include "present/finding.h"

#include <glib/gi18n.h>

enum {
    LONGEST_NAME = 80,
};

#define SMALLEST_SHARE 0.1
#define SMALLEST_STARVED_SHARE 0.2
#define SMALLEST_SECONDS 0.1
#define SMALLEST_STARVED_SECONDS 0.25

/* A crowded machine must not hide what is wrong with the program. */
static gboolean matters(const Query *query, double seconds)
{
    const Budget *budget = query_budget(query);
    return seconds >= SMALLEST_SECONDS &&
           seconds >= SMALLEST_SHARE * (budget->total - budget->seconds[BUDGET_READY]);
}

/* Nor must the waits that it causes in other ranks and in its team. */
static gboolean blocking_matters(const Query *query, double seconds)
{
    const Budget *budget = query_budget(query);
    double in_runtimes = budget->seconds[BUDGET_MPI] + budget->seconds[BUDGET_OPENMP];
    return seconds >= SMALLEST_SECONDS &&
           seconds >=
               SMALLEST_SHARE * (budget->total - budget->seconds[BUDGET_READY] - in_runtimes);
}

static Finding finding_about(const Query *query, const WaitSum *sum)
{
    return (Finding){
        .view = "waiting",
        .function = sum->waiter.function,
        .process = NO_ID,
        .seconds = budget_run_seconds(query, sum->seconds),
        .line = sum->waiter,
    };
}

G_GNUC_PRINTF(2, 3) static void add_sentence(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(text, text->len > 0 ? " " : "");
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

static char *describe_site_or_null(const Query *query, const Site *site)
{
    return site->function != NO_ID ? finding_describe_site(query, site) : NULL;
}

static gboolean starts_or_ends_mpi(const char *call)
{
    return call != NULL &&
           (strcasestr(call, "MPI_Init") != NULL || strcasestr(call, "MPI_Finalize") != NULL);
}

static const char *advise_on_mpi(const Query *query)
{
    if (query->profile->trace->lanes->len > 0)
        return _("The message views show who waits for whom. Even out the work between two calls, "
                 "or overlap communication with it.");
    return _("A rank in MPI is usually waiting for a slower one. Even out the work between two "
             "calls, or use fewer ranks; vmon --messages shows who waits for whom.");
}

static void add_mpi(const Query *query, GArray *findings)
{
    const GArray *rows = query_waiting(query)->rows;
    const WaitSum *longest = NULL;
    double seconds = query_budget(query)->seconds[BUDGET_MPI];
    double start_and_end = 0;

    for (guint i = 0; i < rows->len; i++) {
        const WaitSum *row = wait_sum_at(rows, i);
        if (row->reason != WAIT_MPI || row->is_idle)
            continue;
        if (starts_or_ends_mpi(row->name))
            start_and_end += row->seconds;
        else if (longest == NULL)
            longest = row;
    }
    if (longest == NULL || !matters(query, seconds - start_and_end))
        return;

    g_autofree char *cost = waiting_describe_cost(query, seconds);
    g_autofree char *part = unit_format(UNIT_SECONDS, longest->seconds);
    g_autofree char *caller = describe_site_or_null(query, &longest->waiter);
    GString *text = g_string_new(NULL);
    add_sentence(text, _("The ranks spend %s in MPI."), cost);
    if (caller != NULL && longest->name != NULL)
        add_sentence(text, _("Of that, %s is in %s, called from %s."), part, longest->name, caller);
    if (matters(query, start_and_end)) {
        g_autofree char *overhead = unit_format(UNIT_SECONDS, start_and_end);
        add_sentence(text, _("Starting and ending MPI takes %s."), overhead);
    }

    Finding finding = finding_about(query, longest);
    finding.kind = "mpi";
    finding.title = _("MPI");
    finding.text = g_string_free(text, FALSE);
    finding.seconds = budget_run_seconds(query, seconds);
    finding.advice = g_strdup(advise_on_mpi(query));
    g_array_append_val(findings, finding);
}

static void add_lock(const Query *query, const WaitSum *lock, GArray *findings)
{
    g_autofree char *cost = waiting_describe_cost(query, lock->seconds);
    g_autofree char *name = lock->name != NULL ? abbreviate_to(lock->name, LONGEST_NAME) : NULL;
    g_autofree char *waiter = describe_site_or_null(query, &lock->waiter);
    g_autofree char *holder = describe_site_or_null(query, &lock->holder);

    GString *text = g_string_new(NULL);
    gboolean is_gil = g_strcmp0(lock->name, WAIT_NAME_OF_GIL) == 0;
    if (is_gil)
        add_sentence(text, _("Threads wait %s for Python's GIL."), cost);
    else if (name != NULL)
        add_sentence(text, _("Threads wait %s for the lock %s."), cost, name);
    else
        add_sentence(text, _("Threads wait %s for a lock."), cost);
    if (waiter != NULL)
        add_sentence(text, _("They wait longest in %s."), waiter);
    if (holder != NULL)
        add_sentence(text, _("Its holder is most often in %s."), holder);

    Finding finding = finding_about(query, lock);
    finding.kind = "lock";
    finding.title = _("Lock");
    finding.text = g_string_free(text, FALSE);
    finding.advice = g_strdup(
        is_gil ? _("Only one thread runs Python code at a time. Use processes, as multiprocessing "
                   "and mpi4py do, or move the work into compiled code that releases the GIL.")
               : _("Do less while the lock is held, or give each thread data of its own and "
                   "combine the results at the end."));
    g_array_append_val(findings, finding);
}

/* Each completes "Threads wait 2 s (40% of the time) ...". NULL for what has another finding. */
static const char *describe_reason(WaitReason reason)
{
    static const char *const phrases[WAIT_REASON_COUNT] = {
        [WAIT_CONDITION] = N_("on a condition"),
        [WAIT_BARRIER] = N_("at a barrier"),
        [WAIT_SLEEP] = N_("in a sleep"),
        [WAIT_SIGNAL] = N_("for a signal"),
        [WAIT_FILE] = N_("for file I/O"),
        [WAIT_PIPE] = N_("for a pipe or a terminal"),
        [WAIT_SOCKET] = N_("for a socket"),
        [WAIT_POLL] = N_("for any of several pipes or sockets"),
        [WAIT_PAGING] = N_("for pages of memory"),
        [WAIT_KERNEL] = N_("in a system call"),
    };
    return phrases[reason] != NULL ? _(phrases[reason]) : NULL;
}

static const char *advise_on_blocking(WaitReason reason)
{
    switch (reason) {
    case WAIT_CONDITION:
    case WAIT_BARRIER:
        return _("Speed up the thread that they wait for, or share its work among more threads.");
    case WAIT_SLEEP:
        return _("If it polls, wait for the event itself; otherwise shorten the sleep.");
    case WAIT_FILE:
        return _("Read and write in larger pieces, sync less often, or use a faster file system.");
    case WAIT_PIPE:
    case WAIT_SOCKET:
    case WAIT_POLL:
        return _("The program at the other end is the slow part. Speed that up, or do other work "
                 "while the data is on its way.");
    case WAIT_PAGING:
        return _("Read a mapped file in order, and check that the job fits into memory.");
    default:
        return NULL;
    }
}

static void add_blocked(const Query *query, const WaitSum *place, GArray *findings)
{
    g_autofree char *cost = waiting_describe_cost(query, place->seconds);
    g_autofree char *waiter = describe_site_or_null(query, &place->waiter);
    const char *reason = describe_reason(place->reason);

    GString *text = g_string_new(NULL);
    if (waiter != NULL)
        /* Translators: "The program waits 2 s (40% of the time) for a socket, in main, at a.c:4."
         */
        add_sentence(text, _("The program waits %s %s, in %s."), cost, reason, waiter);
    else
        add_sentence(text, _("The program waits %s %s."), cost, reason);
    if (place->name != NULL && 2 * place->seconds_for_name > place->seconds) {
        g_autofree char *name = text_shorten(place->name, 2 * LONGEST_NAME);
        add_sentence(text, _("It waits for %s."), name);
    }

    Finding finding = finding_about(query, place);
    finding.kind = "blocked";
    finding.title = _("Blocked");
    finding.text = g_string_free(text, FALSE);
    finding.advice = g_strdup(advise_on_blocking(place->reason));
    g_array_append_val(findings, finding);
}

/* What a filter leaves out may be what had the CPUs. */
static gboolean has_one_working_thread(const Query *query)
{
    return query->processes->len == query->profile->processes->len &&
           query->filter->threads->len == 0 && query->filter->within == NULL &&
           budget_count_working_threads(query) == 1;
}

static const char *advise_on_starving(const Query *query)
{
    if (has_one_working_thread(query))
        return _("Only one thread works, so other programs had the CPU, or a quota held it back. "
                 "Run it on a quieter machine, or give it a core of its own.");
    return _("Run no more threads and ranks than there are free cores, and check that they are "
             "not bound to the same ones. If that is so already, other programs had the CPUs.");
}

/* The waits that it causes in other ranks and in the team must not hide it. */
static void add_starved(const Query *query, GArray *findings)
{
    const Budget *budget = query_budget(query);
    double seconds = budget->seconds[BUDGET_READY];
    double in_runtimes = budget->seconds[BUDGET_MPI] + budget->seconds[BUDGET_OPENMP];
    if (seconds < SMALLEST_STARVED_SHARE * (budget->total - in_runtimes) ||
        budget->without_cpu < SMALLEST_STARVED_SHARE * budget->total ||
        budget_run_seconds(query, seconds) < SMALLEST_STARVED_SECONDS)
        return;

    g_autofree char *cost = waiting_describe_cost(query, seconds);
    GString *text = g_string_new(NULL);
    if (has_one_working_thread(query))
        add_sentence(text, _("The program waits %s for a free CPU."), cost);
    else
        add_sentence(text, _("Threads that are ready to run wait %s for a free CPU."), cost);
    if (budget_ready_in_runtimes(budget) >= SMALLEST_SHARE * budget->total) {
        g_autofree char *more = waiting_describe_cost(query, budget_ready_in_runtimes(budget));
        add_sentence(text, _("They wait another %s for a CPU inside MPI or OpenMP."), more);
    }

    Finding finding = finding_about(query, &(WaitSum){.seconds = seconds, .waiter = {NO_ID}});
    finding.kind = "starved";
    finding.title = _("No free CPU");
    finding.view = "budget";
    finding.ranking_seconds = budget_run_seconds(query, budget->without_cpu);
    finding.text = g_string_free(text, FALSE);
    finding.advice = g_strdup(advise_on_starving(query));
    g_array_append_val(findings, finding);
}

void waiting_add_findings(const Query *query, GArray *findings)
{
    if (!query_has_budget(query))
        return;

    const Waiting *waiting = query_waiting(query);
    add_mpi(query, findings);
    add_starved(query, findings);

    for (guint i = 0; i < waiting->locks->len; i++) {
        if (blocking_matters(query, wait_sum_at(waiting->locks, i)->seconds))
            add_lock(query, wait_sum_at(waiting->locks, i), findings);
    }
    for (guint i = 0; i < waiting->places->len; i++) {
        const WaitSum *place = wait_sum_at(waiting->places, i);
        if (describe_reason(place->reason) != NULL && blocking_matters(query, place->seconds))
            add_blocked(query, place, findings);
    }
}
