#include "features/summary/completeness.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOLERATED_MISSING_SHARE 0.1
#define TOLERATED_MISSING_SECONDS 0.1

/* What the kernel spends after the last record. */
#define SECONDS_TO_END_A_PROCESS 0.002

enum {
    MOST_NAMED_RANGES = 8,
};

/* What the files of one run have, and have not. */
typedef struct {
    gboolean has_capture;
    guint rank_count; /* The most that a launcher has said. */
    guint next_rank;  /* All below it are present, or listed as missing. */
    guint missing_count;
    guint range_count;
    GString *missing;
} Run;

static void run_free(gpointer data)
{
    Run *run = data;
    g_string_free(run->missing, TRUE);
    g_free(run);
}

static Run *run_of(GHashTable *runs, const Process *process)
{
    return g_hash_table_lookup(runs, &process->run_id);
}

/* By their ids. */
static GHashTable *find_runs(const Profile *profile)
{
    GHashTable *runs = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, run_free);

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);
        Run *run = run_of(runs, process);
        if (run == NULL) {
            run = g_new0(Run, 1);
            run->missing = g_string_new(NULL);
            g_hash_table_insert(runs, &process->run_id, run);
        }
        run->has_capture |= process->has_capture;
        run->rank_count = MAX(run->rank_count, process->rank_count);
    }
    return runs;
}

static void check_end(Profile *profile, const Process *process)
{
    if (process->file_without_end == NULL || process->fatal_signal != 0)
        return;

    profile_warn(profile, "incomplete",
                 _("%s: the recording has no end: process %u was killed or is still running, "
                   "or the file is cut off"),
                 process->file_without_end, process->key.pid);
    g_array_index(profile->warnings, Warning, profile->warnings->len - 1).is_normal_while_running =
        TRUE;
}

/* One warning for each signal, so that the rank that crashed is not lost among those that the
 * launcher then ended. */
static void check_signal(Profile *profile, int number)
{
    const Process *first = NULL;
    guint count = 0;

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (process->fatal_signal == number && count++ == 0)
            first = process;
    }

    if (count == 1)
        profile_warn(
            profile, "incomplete",
            _("%s was killed by signal %d (%s); up to a second at its end is not recorded"),
            first->label, number, g_strsignal(number));
    else if (count > 1)
        profile_warn(profile, "incomplete",
                     ngettext("%s and %u other process were killed by signal %d (%s); up to a "
                              "second at their ends is not recorded",
                              "%s and %u other processes were killed by signal %d (%s); up to a "
                              "second at their ends is not recorded",
                              count - 1),
                     first->label, count - 1, number, g_strsignal(number));
}

/* The collector writes both files for every process. Files that vmon has not given a run id may be
 * the monitor's alone, unless they are of ranks. */
static void check_samples_are_present(Profile *profile, Process *process, const Run *run)
{
    process->lacks_samples = run->has_capture && !process->has_capture &&
                             process->readings->len > 0 &&
                             (process->run_id != 0 || process->rank != NO_RANK);
    if (!process->lacks_samples)
        return;

    if (process->rank != NO_RANK)
        profile_warn(profile, "missing-samples",
                     _("the file with the samples of %s is missing, so rank %d is left out where "
                       "ranks are compared"),
                     process->label, process->rank);
    else
        profile_warn(profile, "missing-samples", _("the file with the samples of %s is missing"),
                     process->label);
}

static void list_missing_below(Run *run, guint end)
{
    guint first = run->next_rank;
    if (first >= end)
        return;

    run->missing_count += end - first;
    if (++run->range_count == MOST_NAMED_RANGES + 1)
        g_string_append(run->missing, ", ...");
    if (run->range_count > MOST_NAMED_RANGES)
        return;

    g_string_append_printf(run->missing, run->range_count > 1 ? ", %u" : "%u", first);
    if (end - first > 1)
        g_string_append_printf(run->missing, "-%u", end - 1);
}

static void warn_of_missing_ranks(Profile *profile, Run *run)
{
    list_missing_below(run, run->rank_count);
    run->next_rank = G_MAXUINT;

    if (run->missing_count > 0)
        profile_warn(
            profile, "missing-ranks",
            ngettext("rank %s of the job's %u is not in these files. If it ran on another "
                     "host, put vmon after the launcher, with a folder that all hosts share",
                     "ranks %s of the job's %u are not in these files. If they ran on other "
                     "hosts, put vmon after the launcher, with a folder that all hosts share",
                     run->missing_count),
            run->missing->str, run->rank_count);
    run->missing_count = 0;
}

/* The processes are in the order of their ranks. */
static void check_ranks_are_present(Profile *profile, GHashTable *runs)
{
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        Run *run = run_of(runs, process);
        if (process->rank != NO_RANK && (guint)process->rank < run->rank_count) {
            list_missing_below(run, process->rank);
            run->next_rank = process->rank + 1;
        }
    }
    for (guint i = 0; i < profile->processes->len; i++)
        warn_of_missing_ranks(profile, run_of(runs, profile_process(profile, i)));
}

/* With every rank on another host, no file says how many there were. */
static void check_launcher_has_ranks(Profile *profile)
{
    static const char *const launchers[] = {"orterun", "prterun", "prte", "mpiexec.hydra",
                                            "srun",    "jsrun",   NULL};
    const Process *launcher = NULL;

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        if (process->rank != NO_RANK)
            return;
        if (process->has_capture && g_strv_contains(launchers, process_name(process)))
            launcher = process;
    }

    if (launcher != NULL)
        profile_warn(profile, "missing-ranks",
                     _("%s is a launcher, but no rank is in these files. If the ranks ran on other "
                       "hosts, put vmon after the launcher, with a folder that all hosts share"),
                     launcher->label);
}

/* As when a shell between the two has left no file. */
static gboolean may_descend_from(const Process *process, const Process *elder)
{
    return elder != NULL && process->rank == elder->rank && process->key.host == elder->key.host &&
           process_end(process) <= process_end(elder);
}

/* The kernel tells a parent what its children have used, whether they left a file or not. Gives 0
 * if too little is missing to tell. */
static double missing_children_seconds(const Profile *profile, guint first, guint end)
{
    g_autoptr(IdMap) present = id_map_new();
    double reaped = 0;
    double explained = 0;

    for (guint i = first; i < end; i++) {
        const Process *process = profile_process(profile, i);
        id_map_set(present, process_pid_on_host(process, process->key.pid), i);
        reaped += process->reaped_seconds;
    }

    /* They are in the order of their starts, within each rank and host. */
    const Process *elder = NULL;
    for (guint i = first; i < end; i++) {
        const Process *process = profile_process(profile, i);
        if (id_map_get(present, process_pid_on_host(process, process->parent_pid)) != NO_ID ||
            may_descend_from(process, elder))
            explained +=
                process_cpu_seconds(process) + process->reaped_seconds + SECONDS_TO_END_A_PROCESS;
        else
            elder = process;
    }

    double missing = reaped - explained;
    return missing > fmax(TOLERATED_MISSING_SHARE * reaped, TOLERATED_MISSING_SECONDS) ? missing
                                                                                       : 0;
}

static void check_children_are_present(Profile *profile)
{
    guint count = profile->processes->len;
    double in_ranks = 0;

    for (guint first = 0, end = 0; first < count; first = end) {
        Process *eldest = profile_process(profile, first);
        while (end < count && profile_process(profile, end)->rank == eldest->rank)
            end++;

        double missing =
            eldest->rank != NO_RANK ? missing_children_seconds(profile, first, end) : 0;
        eldest->lacks_children = missing > 0;
        in_ranks += missing;
    }

    /* One rank's loss may be small beside the whole job. */
    double seconds = fmax(missing_children_seconds(profile, 0, count), in_ranks);
    if (seconds == 0)
        return;

    g_autofree char *missing = unit_format(UNIT_SECONDS, seconds);
    profile_warn(
        profile, "missing-children",
        _("child processes used %s of CPU time that is not in these files: their files were "
          "not named, or they are linked statically or lost LD_PRELOAD"),
        missing);
}

void completeness_check(Profile *profile)
{
    g_autoptr(GHashTable) runs = find_runs(profile);

    for (int number = 1; number <= HIGHEST_SIGNAL; number++)
        check_signal(profile, number);

    for (guint i = 0; i < profile->processes->len; i++) {
        Process *process = profile_process(profile, i);
        check_end(profile, process);
        check_samples_are_present(profile, process, run_of(runs, process));
    }

    check_ranks_are_present(profile, runs);
    check_launcher_has_ranks(profile);
    check_children_are_present(profile);
}
