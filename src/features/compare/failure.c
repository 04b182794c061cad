/* Tells a run that has crashed, was killed or is incomplete from a whole one. */

#include "features/compare/compare.h"

#include <glib/gi18n.h>
#include <signal.h>

static gboolean is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS || signal == SIGXCPU ||
           signal == SIGXFSZ;
}

/* NULL for an end that is as it should be. */
static char *describe_ending(const Process *process)
{
    if (process->fatal_signal != 0)
        return g_strdup_printf(_("was killed by signal %d (%s)"), process->fatal_signal,
                               g_strsignal(process->fatal_signal));
    if (process->file_without_end != NULL)
        return g_strdup(_("was killed, or is still running"));
    if (process->exit_status != 0 && process->exit_status != UNKNOWN_EXIT_STATUS)
        return g_strdup_printf(_("exited with status %d"), process->exit_status);
    return NULL;
}

static char *key_of_ending(const Process *process, gboolean is_child, const char *ending)
{
    /* The program that is compared may have another name in each run. */
    return g_strconcat(is_child ? process_name(process) : "", "\n", ending, NULL);
}

/* By index. The first process of a rank is none, whoever has started it. */
static gboolean *find_children(const Profile *profile)
{
    g_autoptr(IdMap) indexes = id_map_new();
    gboolean *is_child = g_new(gboolean, profile->processes->len);

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        id_map_set(indexes, process_pid_on_host(process, process->key.pid), i);
    }
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        guint32 parent = id_map_get(indexes, process_pid_on_host(process, process->parent_pid));
        is_child[i] = parent != NO_ID && profile_process(profile, parent)->rank == process->rank;
    }
    return is_child;
}

static GHashTable *list_endings(const Profile *profile)
{
    GHashTable *endings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree gboolean *is_child = profile != NULL ? find_children(profile) : NULL;

    for (guint i = 0; profile != NULL && i < profile->processes->len; i++) {
        g_autofree char *ending = describe_ending(profile_process(profile, i));
        if (ending != NULL)
            g_hash_table_add(endings,
                             key_of_ending(profile_process(profile, i), is_child[i], ending));
    }
    return endings;
}

/* A pool ends its workers, and a pipeline its first command. */
static gboolean may_be_routine(const Process *process, gboolean is_child)
{
    gboolean has_exited = process->fatal_signal == 0 && process->file_without_end == NULL;
    return has_exited || (is_child && !is_crash(process->fatal_signal));
}

static char *describe_bad_ending(const Profile *profile, const Profile *usual)
{
    g_autoptr(GHashTable) usual_endings = list_endings(usual);
    g_autofree gboolean *is_child = find_children(profile);
    char *text = NULL;

    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile_process(profile, i);
        g_autofree char *ending = describe_ending(process);
        if (ending == NULL || (is_child[i] && process->fatal_signal == SIGPIPE))
            continue;

        g_autofree char *key = key_of_ending(process, is_child[i], ending);
        if (may_be_routine(process, is_child[i]) && g_hash_table_contains(usual_endings, key))
            continue;

        /* A crash is the cause of the other endings. */
        if (text == NULL || is_crash(process->fatal_signal)) {
            g_free(text);
            /* Translators: "solver (rank 3)" and "exited with status 1" */
            text = g_strdup_printf(C_("process and its end", "%s %s"), process->label, ending);
        }
        if (is_crash(process->fatal_signal))
            break;
    }
    return text;
}

char *profile_describe_failure(const Profile *profile, const Profile *usual)
{
    static const char *const losses[] = {
        "cut-off", "damaged", "missing-ranks", "missing-samples", "seccomp", NULL,
    };
    char *ending = describe_bad_ending(profile, usual);

    for (guint i = 0; ending == NULL && i < profile->warnings->len; i++) {
        if (g_strv_contains(losses, profile_warning(profile, i)->kind))
            return g_strdup(profile_warning(profile, i)->text);
    }
    return ending;
}
