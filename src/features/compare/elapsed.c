/* Takes the waits for a CPU out of a run's elapsed time. */

#include "features/compare/compare.h"

#include "features/budget/budget.h"

#include <math.h>

/* The kernel dates a process's start to a hundredth of a second, and starting one varies too. */
#define START_UP_SECONDS 0.03

/* Of the time that is taken out, for what the kernel's account of it misses. */
#define DELAY_UNCERTAINTY 0.02

#define SAMPLE_SECONDS 0.01
#define STANDARD_DEVIATIONS 3.0

enum {
    MOST_CPUS = 1 << 16,
};

typedef struct {
    double all;
    double ready;
    double own; /* What a free CPU would not have shortened. */
} ThreadTime;

typedef struct {
    const Thread *thread;
    guint position;
    ThreadTime current;
    ThreadTime sum;
    ThreadTime longest;
    double longest_without_ready;
    double on_cpu; /* Outside the runtimes. */
    double spinning;
} Tally;

static void end_thread(Tally *tally)
{
    ThreadTime time = tally->current;
    tally->sum.all += time.all;
    tally->sum.ready += time.ready;
    tally->longest.all = fmax(tally->longest.all, time.all);
    tally->longest.own = fmax(tally->longest.own, time.own);
    tally->longest_without_ready = fmax(tally->longest_without_ready, time.all - time.ready);
    tally->current = (ThreadTime){0};
}

/* Any other wait may be for a thread that has no CPU. */
static gboolean is_own_wait(WaitReason reason)
{
    return reason == WAIT_SLEEP || reason == WAIT_FILE || reason == WAIT_PAGING;
}

static void add_use(const TimeUse *use, gpointer data)
{
    Tally *tally = data;
    if (use->thread != tally->thread || use->position != tally->position)
        end_thread(tally);
    tally->thread = use->thread;
    tally->position = use->position;

    /* A starved thread can run so little that the budget takes it for idle. */
    if (use->is_idle && use->reason != WAIT_NO_CPU)
        return;

    tally->current.all += use->seconds;
    if (time_use_lacks_cpu(use)) {
        tally->current.ready += use->seconds;
    } else if (use->reason == NOT_A_WAIT) {
        tally->on_cpu += use->seconds;
        tally->current.own += use->thread != NULL ? use->seconds : 0;
    } else if (is_own_wait(use->reason)) {
        tally->current.own += use->seconds;
    } else if (use->wait == NULL && (use->reason == WAIT_MPI || use->reason == WAIT_OPENMP)) {
        tally->spinning += use->seconds;
    }
}

static gboolean is_of_a_part(const Query *query)
{
    for (guint i = 0; i < query->processes->len; i++) {
        if (query_process(query, i)->is_partly_measured)
            return TRUE;
    }
    return query->filter->within != NULL || query->filter->threads->len > 0;
}

/* A thread's wait for a CPU delays the run by no more than it lasts. Where such waits overlap, that
 * takes out too much; but no run is shorter than its busiest thread, or than its CPUs allow. */
static double without_ready_time(const Query *query, const Tally *tally, double seconds)
{
    guint cpus = profile_count_cpus(query->profile);
    double least = fmax(tally->longest.own, cpus > 0 ? tally->on_cpu / cpus : 0);
    return fmin(fmax(seconds - tally->sum.ready, least), seconds);
}

static Elapsed *elapsed_new(const Query *query)
{
    Tally tally = {0};
    budget_visit_coarsely(query, add_use, &tally);
    end_thread(&tally);

    Elapsed elapsed = {.ready_seconds = tally.sum.ready,
                       .ready_share = tally.sum.all > 0 ? tally.sum.ready / tally.sum.all : 0,
                       .spin_seconds = tally.spinning};
    if (is_of_a_part(query)) {
        elapsed.seconds = tally.longest.all;
        elapsed.with_free_cpus = tally.longest_without_ready;
        elapsed.uncertainty = STANDARD_DEVIATIONS * sqrt(SAMPLE_SECONDS * elapsed.seconds);
    } else {
        elapsed.seconds = query->to - query->from;
        elapsed.with_free_cpus = without_ready_time(query, &tally, elapsed.seconds);
        elapsed.uncertainty =
            START_UP_SECONDS + DELAY_UNCERTAINTY * (elapsed.seconds - elapsed.with_free_cpus);
    }
    return g_memdup2(&elapsed, sizeof elapsed);
}

QUERY_DEFINE_CACHED(const Elapsed *, query_elapsed, elapsed_new, g_free)

/* Returns how many of the list are new to the set. */
static guint add_cpus(IdMap *known, const Process *process)
{
    guint count = 0;

    for (char *next = (char *)process->cpus; g_ascii_isdigit(*next); next += *next == ',') {
        guint64 first = g_ascii_strtoull(next, &next, 10);
        guint64 last = *next == '-' ? g_ascii_strtoull(next + 1, &next, 10) : first;

        for (guint64 cpu = first; cpu <= MIN(last, MOST_CPUS); cpu++) {
            guint64 key = id_pair(GPOINTER_TO_UINT(process->key.host), cpu);
            count += id_map_get(known, key) == NO_ID;
            id_map_set(known, key, 0);
        }
    }
    return count;
}

guint profile_count_cpus(const Profile *profile)
{
    g_autoptr(IdMap) known = id_map_new();
    gboolean has_ranks = profile_process(profile, profile->processes->len - 1)->rank != NO_RANK;
    guint count = 0;

    /* A launcher may use CPUs that it gives no rank. */
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (process->cpus != NULL && (process->rank != NO_RANK || !has_ranks))
            count += add_cpus(known, process);
    }
    return count;
}
