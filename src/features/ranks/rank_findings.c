/* What the ranks have to tell: that some keep the others waiting. */

#include "features/budget/budget.h"
#include "features/ranks/ranks.h"
#include "present/finding.h"
#include "query/sample_size.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_NAMED_RANKS = 4,
};

#define SMALLEST_IMBALANCE_SHARE 0.1
#define SMALLEST_IMBALANCE_SECONDS 0.05

/* The most of many equal ranks lies this many standard errors above their mean, by chance. */
#define STANDARD_ERRORS_OF_CHANCE 2.5

/* Hosts' clocks differ, but not by this much. */
#define CLOCK_ERROR_SECONDS 10.0

/* The time that sets a rank's pace: outside MPI, and without its waits for a CPU. */
typedef struct {
    const Query *query;
    const GArray *ranks;
    double *seconds; /* By rank. */
    guint slowest;
    double mean;
} Paces;

static int rank_number(const Paces *paces, guint index)
{
    return profile_process(paces->query->profile, budget_part(paces->ranks, index)->process)->rank;
}

/* A thread that calls MPI holds up the other ranks also while it waits for its own threads. */
static double pace_of_thread(const BudgetPart *part)
{
    const Budget *budget = &part->budget;
    if (budget->seconds[BUDGET_MPI] == 0 || part->thread->is_idle)
        return budget_own_seconds(budget);
    return budget_own_seconds(budget) + budget->lock_at_barriers + budget->seconds[BUDGET_OPENMP] +
           budget->idle;
}

/* Of the processes from `first` up to `end`. Each goes by its slowest thread. */
static double pace_of_processes(const GArray *threads, guint *next, guint first, guint end)
{
    double sum = 0;
    double longest = 0;

    for (; *next < threads->len && budget_part(threads, *next)->process < end; (*next)++) {
        const BudgetPart *part = budget_part(threads, *next);
        if (part->process >= first)
            longest = fmax(longest, pace_of_thread(part));
        if (*next + 1 == threads->len ||
            budget_part(threads, *next + 1)->process != part->process) {
            sum += longest;
            longest = 0;
        }
    }
    return sum;
}

static void find_paces(Paces *paces)
{
    const Query *query = paces->query;
    guint next_thread = 0;
    guint index = 0;

    for (RankGroup group = {0}; rank_group_next(query, &group); index++) {
        paces->seconds[index] = pace_of_processes(query_budget_threads(query), &next_thread,
                                                  query_process_index(query, group.first),
                                                  query_process_index(query, group.end - 1) + 1);
        paces->mean += paces->seconds[index] / paces->ranks->len;
        if (paces->seconds[index] > paces->seconds[paces->slowest])
            paces->slowest = index;
    }
}

static char *describe_slow_ranks(const Paces *paces)
{
    double most = paces->seconds[paces->slowest];
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;

    for (guint i = 0; i < paces->ranks->len; i++) {
        if (paces->seconds[i] >= (most + paces->mean) / 2 && count++ < MOST_NAMED_RANKS)
            g_string_append_printf(list, list->len > 0 ? ", %d" : "%d", rank_number(paces, i));
    }
    if (count > MOST_NAMED_RANKS)
        g_string_append_printf(list,
                               ngettext(" and %u more", " and %u more", count - MOST_NAMED_RANKS),
                               count - MOST_NAMED_RANKS);

    g_autofree char *most_text = unit_format(UNIT_SECONDS, most);
    g_autofree char *mean_text = unit_format(UNIT_SECONDS, paces->mean);
    return g_strdup_printf(ngettext("rank %s is occupied for %s, and the mean is %s",
                                    "ranks %s are occupied for up to %s, and the mean is %s",
                                    count),
                           list->str, most_text, mean_text);
}

static gboolean is_of_slowest(const TimeUse *use, gconstpointer data)
{
    const Paces *paces = data;
    return query_process(paces->query, use->position)->rank == rank_number(paces, paces->slowest);
}

static gboolean is_of_a_rank(const TimeUse *use, gconstpointer paces)
{
    return query_process(((const Paces *)paces)->query, use->position)->rank != NO_RANK;
}

/* How much longer than the slowest the ranks are in MPI, on average. */
static double mean_extra_wait(const Paces *paces)
{
    double sum = 0;
    for (guint i = 0; i < paces->ranks->len; i++)
        sum += budget_part(paces->ranks, i)->budget.seconds[BUDGET_MPI];
    return sum / paces->ranks->len -
           budget_part(paces->ranks, paces->slowest)->budget.seconds[BUDGET_MPI];
}

static char *describe(const Paces *paces, double gain, FunctionId cause)
{
    g_autofree char *saving = unit_format(UNIT_SECONDS, gain);
    g_autofree char *slow = describe_slow_ranks(paces);

    GString *text = g_string_new(NULL);
    if (mean_extra_wait(paces) > gain / 2)
        g_string_printf(text, _("The other ranks wait in MPI for rank %d. "),
                        rank_number(paces, paces->slowest));
    g_string_append_printf(text, _("Even shares among the ranks would save %s: %s."), saving, slow);
    if (cause != NO_ID) {
        g_autofree char *name = finding_short_name(paces->query, cause);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("The largest difference is in %s."), name);
    }
    return g_string_free(text, FALSE);
}

/* A rank's children live within its life, so a process outside it is of another job. */
typedef struct {
    guint count;
    double from;
    double to;
} Lives;

static void add_life(Lives *lives, const Process *process)
{
    if (lives->count == 0)
        *lives = (Lives){1, process->start, process_end(process)};
    lives->count += process->start > lives->to || process_end(process) < lives->from;
    lives->from = fmin(lives->from, process->start);
    lives->to = fmax(lives->to, process_end(process));
}

static guint count_jobs_in_view(const Query *query, RankGroup group)
{
    Lives lives = {0};
    for (guint position = group.first; position < group.end; position++) {
        const Process *process = query_process(query, position);
        if (process->start <= query->to && process_end(process) >= query->from &&
            !process_has_other_metrics_only(process, query->metric))
            add_life(&lives, process);
    }
    return lives.count;
}

/* After jobs of different sizes the low ranks have done more, and that is no imbalance. */
static gboolean ran_equally_often(const Query *query)
{
    guint fewest = G_MAXUINT;
    guint most = 0;

    for (RankGroup group = {0}; rank_group_next(query, &group);) {
        guint count = count_jobs_in_view(query, group);
        fewest = MIN(fewest, count);
        most = MAX(most, count);
    }
    return fewest == most;
}

/* A helper that the rank has killed takes nothing from it. */
static gboolean is_cut_short(const Query *query, RankGroup group)
{
    for (guint position = group.first; position < group.end; position++) {
        const Process *process = query_process(query, position);
        gboolean is_killed_child = position > group.first && process->fatal_signal != 0;
        if (process->lacks_children || (!process->is_complete && !is_killed_child))
            return TRUE;
    }
    return FALSE;
}

/* A rank of which a part is lost seems to have done less, and that is no imbalance either. */
static gboolean are_recorded_alike(const Query *query)
{
    guint cut_short = 0;
    for (RankGroup group = {0}; rank_group_next(query, &group);)
        cut_short += is_cut_short(query, group);
    return cut_short == 0 || cut_short == rank_group_count(query);
}

/* Of the samples of CPU time, which chance spreads unevenly. */
static double longest_period(const Query *query)
{
    double period = 0;
    for (guint i = 0; i < query->processes->len; i++) {
        for (SeriesWalk walk = {query_process(query, i)}; series_walk_next(&walk);) {
            const Series *series = walk.series;
            if (metric_is_processor_time(series->metric))
                period = fmax(period, (double)series->period / series->metric->steps_per_unit);
        }
    }
    return period;
}

void ranks_add_finding(const Query *query, GArray *findings)
{
    if (rank_group_count(query) < 2 || !ran_equally_often(query) || !are_recorded_alike(query))
        return;

    g_autofree double *seconds = g_new0(double, rank_group_count(query));
    Paces paces = {query, query_budget_ranks(query), seconds};
    find_paces(&paces);

    double gain = seconds[paces.slowest] - paces.mean;
    double chance = STANDARD_ERRORS_OF_CHANCE *
                    sqrt(paces.mean * longest_period(query) * variance_inflation_of(query));
    if (gain < SMALLEST_IMBALANCE_SHARE * seconds[paces.slowest] ||
        gain < fmax(SMALLEST_IMBALANCE_SECONDS, chance))
        return;

    FunctionId cause = budget_cause_of_lateness(
        query, &(Lateness){is_of_slowest, is_of_a_rank, &paces, paces.ranks->len});
    Finding finding = {
        .kind = "imbalance",
        .title = _("Imbalance"),
        .view = "ranks",
        .text = describe(&paces, gain, cause),
        .function = cause,
        .process = budget_part(paces.ranks, paces.slowest)->process,
        .seconds = gain,
        .advice = g_strdup(_("Give that rank a smaller part of the problem, or share what only it "
                             "does, such as output, among all ranks.")),
    };
    g_array_append_val(findings, finding);
}

/* Different runs have a warning of their own. */
static gboolean check_ranks_ran_once(Profile *profile)
{
    Lives lives = {0};
    const Process *first = NULL;

    for (guint i = 0; i < profile->processes->len && lives.count < 2; i++) {
        const Process *process = profile_process(profile, i);
        if (first == NULL || process->rank != first->rank) {
            first = process;
            lives = (Lives){0};
        }
        if (process->rank != NO_RANK && process->run_id == first->run_id)
            add_life(&lives, process);
    }

    if (lives.count > 1)
        profile_warn(profile, "mixed-runs",
                     _("rank %d ran more than once, and the jobs were added together; pick one "
                       "with --time, or record each by itself"),
                     first->rank);
    return lives.count <= 1;
}

/* Of a rank's processes, a launcher has started only one. */
static void check_ranks_were_launched_once(Profile *profile)
{
    g_autoptr(IdMap) launchers = id_map_new();
    const Process *previous = NULL;

    /* Processes without a rank come first. */
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (process->rank == NO_RANK) {
            id_map_set(launchers, process_pid_on_host(process, process->key.pid), i);
            continue;
        }
        if (id_map_get(launchers, process_pid_on_host(process, process->parent_pid)) == NO_ID)
            continue;

        if (previous != NULL && previous->rank == process->rank &&
            previous->run_id == process->run_id && previous->parent_pid != process->parent_pid) {
            profile_warn(profile, "mixed-runs",
                         _("two jobs ran at once, and their ranks were added together; record each "
                           "by itself"));
            return;
        }
        previous = process;
    }
}

/* The ranks of one job all live at some one moment, and so does a launcher. */
static void check_ranks_overlap(Profile *profile)
{
    const Process *first_to_end = NULL;
    const Process *last_to_start = NULL;
    int previous_rank = NO_RANK - 1;

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (process->rank == previous_rank || process->run_id != 0 || !process->is_complete)
            continue;
        previous_rank = process->rank;
        if (first_to_end == NULL || process_end(process) < process_end(first_to_end))
            first_to_end = process;
        if (last_to_start == NULL || process->start > last_to_start->start)
            last_to_start = process;
    }

    if (first_to_end == NULL || first_to_end->only_file != NULL)
        return;
    double slack = first_to_end->key.host != last_to_start->key.host ? CLOCK_ERROR_SECONDS : 0;
    if (last_to_start->start > process_end(first_to_end) + slack)
        profile_warn(profile, "mixed-runs",
                     _("%s had ended before %s began, so their files may be of different "
                       "runs; they were added together"),
                     first_to_end->label, last_to_start->label);
}

void ranks_check_one_job(Profile *profile, const Query *whole)
{
    if (check_ranks_ran_once(profile))
        check_ranks_were_launched_once(profile);
    check_ranks_overlap(profile);
}
