/* Takes the waits for a CPU out of a run's elapsed time. */

#include "features/compare/compare.h"

#include "features/compare/lock_time.h"

#include <math.h>

/* The kernel dates a process's start to a hundredth of a second, and starting one varies too. */
#define START_UP_SECONDS 0.03

/* Of the time that is taken out, for what the kernel's account of it misses. */
#define DELAY_UNCERTAINTY 0.02

/* Of the threads' time, or of the run's. Above this, other work has slowed the run. */
#define BUSY_SHARE 0.05

/* A narrower range is given as one figure. */
#define NARROWEST_RANGE_SHARE 0.1

#define SAMPLE_SECONDS 0.01
#define STANDARD_DEVIATIONS 3.0

enum {
    MOST_CPUS = 1 << 16,
};

typedef struct {
    double all;
    double ready;
    double own;          /* What a free CPU would not have shortened. */
    double taking_turns; /* Waiting at a lock or a condition. */

    /* These are no part of `all`. */
    double idle;
    double joining; /* Idle until other threads or processes have ended. */
} ThreadTime;

typedef struct {
    const Query *query;
    const Thread *thread;
    guint position;
    ThreadTime current;
    ThreadTime sum;
    ThreadTime longest;
    double longest_without_ready;
    double on_cpu; /* Outside the runtimes. */
    double spinning;

    ThreadTime leader;      /* The one that is longest at joining others. */
    double least_own_share; /* Of the life of any thread that works, and joins none. */
} Tally;

static void end_thread(Tally *tally)
{
    ThreadTime time = tally->current;
    tally->sum.all += time.all;
    tally->sum.ready += time.ready;
    tally->sum.own += time.own;
    tally->longest.all = fmax(tally->longest.all, time.all);
    tally->longest.own = fmax(tally->longest.own, time.own);
    tally->longest.taking_turns = fmax(tally->longest.taking_turns, time.taking_turns);
    tally->longest_without_ready = fmax(tally->longest_without_ready, time.all - time.ready);

    if (time.joining > tally->leader.joining)
        tally->leader = time;
    if (time.joining == 0 && time.all > 0 && (tally->thread == NULL || !tally->thread->is_idle))
        tally->least_own_share = fmin(tally->least_own_share, time.own / (time.all + time.idle));
    tally->current = (ThreadTime){0};
}

static gboolean is_waiting_for_turn(const Query *query, const TimeUse *use)
{
    if (use->reason != WAIT_OPENMP)
        return use->reason == WAIT_LOCK || use->reason == WAIT_CONDITION;

    const Code *code = query->code;
    FrameId frame = code_stack(code, query->shown_stacks[use->stack])->frame;
    return code_marker_at(code, frame) == MARKER_LOCK;
}

static void add_use(const TimeUse *use, gpointer data)
{
    Tally *tally = data;
    if (use->thread != tally->thread || use->position != tally->position)
        end_thread(tally);
    tally->thread = use->thread;
    tally->position = use->position;

    /* A starved thread can run so little that the budget takes it for idle. */
    if (use->is_idle && use->reason != WAIT_NO_CPU) {
        gboolean is_joining = use->reason == WAIT_THREAD || use->reason == WAIT_CHILD;
        *(is_joining ? &tally->current.joining : &tally->current.idle) += use->seconds;
        return;
    }

    tally->current.all += use->seconds;
    if (is_waiting_for_turn(tally->query, use))
        tally->current.taking_turns += use->seconds;

    if (time_use_lacks_cpu(use)) {
        tally->current.ready += use->seconds;
    } else if (use->reason == NOT_A_WAIT) {
        tally->on_cpu += use->seconds;
        tally->current.own += use->thread != NULL ? use->seconds : 0;
    } else if (time_use_is_own(use)) {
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

/* A thread's own time, and then that of the threads whose end it has waited for. */
static double path_of_leader(const Tally *tally)
{
    double share = isfinite(tally->least_own_share) ? tally->least_own_share : 0;
    return tally->leader.own + share * tally->leader.joining;
}

/* A thread's wait for a CPU delays the run by no more than it lasts. Where such waits overlap, that
 * takes out too much; but no run is shorter than its busiest thread, or than its CPUs allow. */
static double without_ready_time(const Tally *tally, double seconds)
{
    guint cpus = profile_count_cpus(tally->query->profile);
    double least = fmax(tally->longest.own, cpus > 0 ? tally->on_cpu / cpus : 0);
    least = fmax(least, path_of_leader(tally));
    return fmin(fmax(seconds - tally->sum.ready, least), seconds);
}

/* A wait for a lock lasts longer while the holder has no CPU, and nothing says by how much. So it
 * may count not at all or in full, though no run takes longer than all its work done in turn. */
static double width_of_range(const Elapsed *elapsed, double estimate)
{
    double most = fmin(elapsed->serial_seconds, elapsed->seconds);
    return CLAMP(most - estimate, 0, elapsed->turn_seconds);
}

double elapsed_at_most(const Elapsed *elapsed, double estimate)
{
    double width = width_of_range(elapsed, estimate);
    gboolean is_narrow = width <= fmax(NARROWEST_RANGE_SHARE * estimate, START_UP_SECONDS);
    return is_narrow ? estimate : estimate + width;
}

static void estimate_for_whole(Elapsed *elapsed, const Tally *tally)
{
    elapsed->turn_seconds = tally->longest.taking_turns;
    elapsed->serial_seconds = tally->sum.own;
    if (elapsed->turn_seconds > START_UP_SECONDS)
        elapsed->lock_seconds = fmin(lock_time_longest(tally->query), elapsed->seconds);

    double estimate = fmax(without_ready_time(tally, elapsed->seconds), elapsed->lock_seconds);
    elapsed->with_free_cpus = estimate;
    elapsed->with_free_cpus_at_most = elapsed_at_most(elapsed, estimate);
    elapsed->uncertainty = START_UP_SECONDS + DELAY_UNCERTAINTY * (elapsed->seconds - estimate);
    if (!elapsed_is_range(elapsed))
        elapsed->uncertainty += width_of_range(elapsed, estimate);
}

static Elapsed *elapsed_new(const Query *query)
{
    /* Hiding routines would hide OpenMP's locks too. */
    gboolean hides = query->filter->only_own_code || filter_has_patterns(query->filter);
    g_autoptr(Query) unhidden = hides ? query_new_without_patterns(query) : NULL;
    Tally tally = {hides ? unhidden : query, .least_own_share = INFINITY};
    budget_visit_coarsely(tally.query, add_use, &tally);
    end_thread(&tally);

    Elapsed elapsed = {.ready_seconds = tally.sum.ready,
                       .ready_share = tally.sum.all > 0 ? tally.sum.ready / tally.sum.all : 0,
                       .spin_seconds = tally.spinning};
    if (is_of_a_part(query)) {
        elapsed.seconds = tally.longest.all;
        elapsed.with_free_cpus = elapsed.with_free_cpus_at_most = tally.longest_without_ready;
        elapsed.uncertainty = STANDARD_DEVIATIONS * sqrt(SAMPLE_SECONDS * elapsed.seconds);
    } else {
        elapsed.seconds = query->to - query->from;
        estimate_for_whole(&elapsed, &tally);
    }
    return g_memdup2(&elapsed, sizeof elapsed);
}

QUERY_DEFINE_CACHED(const Elapsed *, query_elapsed, elapsed_new, g_free)

/* Among many threads that are blocked, the few that lack a CPU have a small share of the time. */
gboolean elapsed_was_busy(const Elapsed *elapsed)
{
    double delay = elapsed->seconds - elapsed->with_free_cpus;
    return elapsed->ready_share > BUSY_SHARE || elapsed_is_range(elapsed) ||
           delay > fmax(BUSY_SHARE * elapsed->seconds, START_UP_SECONDS);
}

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
