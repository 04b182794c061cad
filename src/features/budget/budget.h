/* The time budget: what the elapsed time of the working threads went to. It follows the query's
 * filter, and is the same for every metric. help/reference/waiting.md gives the method. */
#pragma once

#include "model/waits/wait.h"
#include "present/finding.h"

typedef enum {
    BUDGET_COMPUTE,
    BUDGET_SYSTEM,
    BUDGET_MPI,
    BUDGET_OPENMP,
    BUDGET_LOCK,
    BUDGET_IO,
    BUDGET_SLEEP,
    BUDGET_READY,
    BUDGET_UNKNOWN,
    BUDGET_KIND_COUNT,
} BudgetKind;

/* Seconds are summed over threads. */
typedef struct {
    double seconds[BUDGET_KIND_COUNT];
    double total;
    double idle; /* Left out of the rest: waits that hold nothing up. */

    /* These are parts of the kinds. */
    double system_in_io;  /* On a CPU, in calls that read or write. */
    double system_faults; /* On a CPU, in page faults. */
    double io_faults;     /* Blocked in page faults. */
    double openmp_at_barriers;
    double lock_at_barriers; /* Those of POSIX threads. */
    double unknown_on_cpu;   /* The rest of the unknown time was spent blocked. */

    /* These go across the kinds, since a thread in MPI or OpenMP counts there whatever it does. */
    double on_cpu;
    double without_cpu; /* Ready to run. */
} Budget;

typedef struct {
    guint process;        /* Its index in the profile; of a rank, that of its first. */
    const Thread *thread; /* NULL for a rank. */
    Budget budget;
} BudgetPart;

/* Other profilers' files have none, since they do not say how long a thread lived. */
gboolean query_has_budget(const Query *query);

/* If not, the time in locks, I/O and sleep is part of the unknown. */
gboolean query_has_waits(const Query *query);

const Budget *query_budget(const Query *query);

/* Arrays of BudgetParts, in the order of the processes. Idle threads are among the threads. */
const GArray *query_budget_ranks(const Query *query);
const GArray *query_budget_threads(const Query *query);

static inline const BudgetPart *budget_part(const GArray *parts, guint index)
{
    return &g_array_index(parts, BudgetPart, index);
}

/* Those that the budget is summed over. */
guint budget_count_working_threads(const Query *query);

static inline double budget_share(const Budget *budget, BudgetKind kind)
{
    return budget->total > 0 ? budget->seconds[kind] / budget->total : 0;
}

/* The part of MPI's and OpenMP's time in which threads had no CPU to spin on. */
static inline double budget_ready_in_runtimes(const Budget *budget)
{
    return MAX(budget->without_cpu - budget->seconds[BUDGET_READY], 0);
}

/* The time that is a thread's own doing: not its waits for ranks, for its team, or for a CPU. */
double budget_own_seconds(const Budget *budget);

/* What so many seconds of threads' time come to in the run's elapsed time. */
double budget_run_seconds(const Query *query, double thread_seconds);

/* Gives a finding the seconds of this share of the query's metric, or none if that is no time. The
 * wait for a CPU that goes with them is another finding's, but counts for its rank. */
void budget_charge_finding(const Query *query, double share, Finding *finding);

/* The part of a function's self cost that the budget leaves out as idle, as a share of the
 * query's metric. */
double budget_idle_share_of(const Query *query, FunctionId function);

BudgetKind budget_kind_of_reason(WaitReason reason);

const char *budget_kind_name(BudgetKind kind); /* For scripts. */
const char *budget_kind_title(BudgetKind kind);
ColourIndex budget_kind_colour(BudgetKind kind);

/* As "52% computing, 45% MPI, 3% system": the kinds that have 1% or more, the largest first. */
char *budget_describe(const Query *query);

/* One bar with its key. It has no items. */
#define BUDGET_CHART_HEIGHT 84.0
Chart *budget_chart_new(const Query *query);

/* Under a heading: the chart or, for a terminal, its figures. */
void budget_add_to_document(Document *document, const Query *query, const ViewOptions *options);

/* What the budget is summed from. */
typedef struct {
    guint position;       /* Of its process in the query. */
    const Thread *thread; /* NULL where only a total of the process is known. */
    StackId stack;        /* As recorded; NO_ID for such a total. */
    guint32 label;
    double seconds;
    BudgetKind kind;
    WaitReason reason; /* NOT_A_WAIT if the thread was at work. */
    const Wait *wait;  /* NULL unless it was blocked. */
    gboolean is_idle;
} TimeUse;

#define NOT_A_WAIT WAIT_REASON_COUNT

static inline gboolean time_use_lacks_cpu(const TimeUse *use)
{
    return use->label == LABEL_READY || use->reason == WAIT_NO_CPU;
}

typedef void (*TimeVisitor)(const TimeUse *use, gpointer data);

/* A process's uses come together, and so do a thread's. */
void budget_visit(const Query *query, TimeVisitor visit, gpointer data);

/* These two are much faster. Where a thread runs outside MPI and OpenMP, one use may stand for all
 * stacks of a group, and has one of them. The second puts them all into one group. */
typedef guint32 (*StackGrouping)(StackId shown, gconstpointer data);
void budget_visit_by_group(const Query *query, StackGrouping grouping, TimeVisitor visit,
                           gpointer data);
void budget_visit_coarsely(const Query *query, TimeVisitor visit, gpointer data);

/* The user's line that a recorded stack is on behalf of, among the query's sites; or NULL. */
const Site *budget_calling_site(const Query *query, StackId recorded);

/* The function in which some threads spend the most time of their own beyond what `peers` do on
 * average, or NO_ID. Both tests are given each use. The peers include those threads. */
typedef struct {
    gboolean (*is_late)(const TimeUse *use, gconstpointer data);
    gboolean (*is_peer)(const TimeUse *use, gconstpointer data);
    gconstpointer data;
    guint peer_count;
} Lateness;

FunctionId budget_cause_of_lateness(const Query *query, const Lateness *lateness);

/* The thread that the others of its process wait for at barriers because it is blocked, or NULL. */
const Thread *budget_blocked_straggler(const Query *query, const Process *process);
