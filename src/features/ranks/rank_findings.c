/* What the ranks have to tell: that some compute for longer than the rest. */

#include "features/ranks/ranks.h"
#include "present/finding.h"
#include "query/own_code.h"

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

static double computing(const Ranks *ranks, guint position)
{
    return ranks_rank(ranks, position)->amounts[ACTIVITY_WORKING];
}

static char *describe_slow_ranks(const Ranks *ranks, double above, double most, double mean)
{
    g_autoptr(GString) list = g_string_new(NULL);
    guint count = 0;

    for (guint i = 0; i < ranks->ranks->len; i++) {
        if (computing(ranks, i) >= above && count++ < MOST_NAMED_RANKS)
            g_string_append_printf(list, list->len > 0 ? ", %d" : "%d",
                                   ranks_rank(ranks, i)->number);
    }
    if (count > MOST_NAMED_RANKS)
        g_string_append_printf(list,
                               ngettext(" and %u more", " and %u more", count - MOST_NAMED_RANKS),
                               count - MOST_NAMED_RANKS);

    g_autofree char *most_text = unit_format(UNIT_SECONDS, most);
    g_autofree char *mean_text = unit_format(UNIT_SECONDS, mean);
    return g_strdup_printf(ngettext("rank %s computes for %s, and the mean is %s",
                                    "ranks %s compute for up to %s, and the mean is %s", count),
                           list->str, most_text, mean_text);
}

/* The routine in which the slowest rank is furthest above the mean, or NO_ID. */
static FunctionId find_cause(const Ranks *ranks, guint slowest)
{
    FunctionId cause = NO_ID;
    double largest = 0;

    for (guint row = 0; row < ranks->rows->len; row++) {
        double excess = ranks_amount(ranks, slowest, row) - ranks_row(ranks, row)->spread.mean;
        if (ranks_row(ranks, row)->activity == ACTIVITY_WORKING && excess > largest) {
            largest = excess;
            cause = ranks_row(ranks, row)->function;
        }
    }
    return cause;
}

static char *describe(const Query *query, guint slowest, double mean, double gain, FunctionId cause)
{
    double most = computing(query_ranks(query), slowest);
    g_autofree char *saving = unit_format(UNIT_SECONDS, gain);
    g_autofree char *slow = describe_slow_ranks(query_ranks(query), (most + mean) / 2, most, mean);

    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Even shares among the ranks would save %s: %s."), saving, slow);
    if (cause != NO_ID) {
        /* It is no help to name an inner routine of the maths library. */
        const Site *caller = own_code_main_caller(query, cause);
        g_autofree char *name =
            finding_short_name(query, caller != NULL ? caller->function : cause);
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
    return cut_short == 0 || cut_short == query_ranks(query)->ranks->len;
}

/* Traced time would not do: MPI is not traced, so its waits are part of their callers. */
void ranks_add_finding(const Query *query, GArray *findings)
{
    const Ranks *ranks = metric_is_processor_time(query->metric) ? query_ranks(query) : NULL;
    if (ranks == NULL || !ran_equally_often(query) || !are_recorded_alike(query))
        return;

    guint slowest = 0;
    double mean = 0;
    for (guint i = 0; i < ranks->ranks->len; i++) {
        mean += computing(ranks, i) / ranks->ranks->len;
        slowest = computing(ranks, i) > computing(ranks, slowest) ? i : slowest;
    }

    Cost total = query_total(query);
    double period = query_amount(query, total) / (double)MAX(total.hits, 1);
    double excess = computing(ranks, slowest) - mean;
    if (excess < SMALLEST_IMBALANCE_SHARE * computing(ranks, slowest) ||
        excess < fmax(SMALLEST_IMBALANCE_SECONDS, STANDARD_ERRORS_OF_CHANCE * sqrt(mean * period)))
        return;

    const Rank *rank = ranks_rank(ranks, slowest);
    double gain = excess / rank->busy_threads;
    FunctionId cause = find_cause(ranks, slowest);
    Finding finding = {
        "imbalance", _("Imbalance"), "ranks", describe(query, slowest, mean, gain, cause),
        cause,       rank->process,  gain};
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
