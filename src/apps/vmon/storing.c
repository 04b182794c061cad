#include "apps/vmon/storing.h"

#include "apps/command/startup.h"
#include "apps/vmon/run_folder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>

/* The warnings that only a reading of the run can give, and that should not wait for the user's. */
#define URGENT_WARNINGS "trigger,unavailable-event,threshold"

/* Around a launcher, ranks that have not come by now never will. A rank cannot know that. */
#define URGENT_WARNINGS_OF_WHOLE_JOB URGENT_WARNINGS ",missing-ranks"

enum {
    MOST_ATTEMPTS = 10,
};

/* Each running rank has an entry in this folder. Only one can remove it, the last to leave; that
 * needs no lock, and holds on every cluster file system. */
static char *roll_of(const Job *job, const char *folder)
{
    return g_strdup_printf("%s/.vmon-ranks-%016" G_GINT64_MODIFIER "x", folder, job->run_id);
}

static char *entry_in(const char *roll, const Job *job)
{
    return g_strdup_printf("%s/%d", roll, job->rank);
}

void storing_enter(const Job *job, const char *folder)
{
    g_autofree char *roll = roll_of(job, folder);
    g_autofree char *entry = entry_in(roll, job);

    /* A quick rank may leave, and remove the roll, between the two steps. */
    for (int attempt = 0; job->rank >= 0 && attempt < MOST_ATTEMPTS; attempt++) {
        g_mkdir(roll, 0777);
        if (g_mkdir(entry, 0777) == 0 || errno != ENOENT)
            return;
    }
}

static gboolean is_last_to_leave(const Job *job, const char *folder)
{
    g_autofree char *roll = roll_of(job, folder);
    g_autofree char *entry = entry_in(roll, job);
    return job->rank < 0 || (g_rmdir(entry) == 0 && g_rmdir(roll) == 0);
}

/* Beside vmon once it is installed, and in a folder of its own in the build. */
static char *find_cprof(void)
{
    g_autofree char *own_path = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(own_path != NULL ? own_path : "/");
    g_autofree char *installed = g_build_filename(folder, "cprof", NULL);

    if (g_file_test(installed, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&installed);
    return g_build_filename(folder, "..", "cprof", "cprof", NULL);
}

/* vmon has blocked its signals, but Ctrl+C must still end the wait. */
static void prepare_child(gpointer data)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

guint storing_leave(const Job *job, const char *folder)
{
    if (!is_last_to_leave(job, folder) || !run_folder_has_recording(folder))
        return 0;

    /* A compute node may wait minutes for a server that it cannot reach. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS");

    g_autofree char *cprof = find_cprof();
    g_autofree char *path = g_canonicalize_filename(folder, NULL);
    const char *kinds = job->rank < 0 ? URGENT_WARNINGS_OF_WHOLE_JOB : URGENT_WARNINGS;
    const char *words[] = {cprof, "--store-names", "--count-sources", "--warnings", kinds, path,
                           NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *count = NULL;

    if (g_spawn_sync(NULL, (char **)words, environment, G_SPAWN_DEFAULT, prepare_child, NULL,
                     &count, NULL, NULL, &error))
        return g_ascii_strtoull(count, NULL, 10);
    startup_say(_("the names were not stored with the run: %s"), error->message);
    return 0;
}

char *storing_describe_sources(guint count)
{
    return g_strdup_printf(ngettext("a copy of %u source file (--no-names leaves it out)",
                                    "copies of %u source files (--no-names leaves them out)",
                                    count),
                           count);
}
