/* vmon: runs a program with the collector preloaded. */

#include "apps/command/startup.h"
#include "apps/vmon/attach.h"
#include "apps/vmon/child.h"
#include "apps/vmon/events.h"
#include "apps/vmon/fatal_signal.h"
#include "apps/vmon/job.h"
#include "apps/vmon/options.h"
#include "apps/vmon/preload.h"
#include "apps/vmon/run_folder.h"
#include "apps/vmon/sandbox.h"
#include "apps/vmon/settings.h"
#include "apps/vmon/storing.h"
#include "apps/vmon/triggers.h"
#include "format/run_layout.h"

#include <glib/gi18n.h>
#include <sys/wait.h>
#include <unistd.h>

static char *quote_if_needed(const char *path)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-/";
    return path[strspn(path, plain)] == '\0' ? g_strdup(path) : g_shell_quote(path);
}

static void warn_of_limits(const Options *options)
{
    g_autofree char *obstacle = preload_find_obstacle(options->command[0]);
    if (obstacle != NULL)
        startup_say("%s", obstacle);

    g_autofree char *lower_rate = events_explain_rate(options->rate);
    if (lower_rate != NULL)
        startup_say("%s", lower_rate);
}

static RunFolder *enter_folder(const Options *options, const char *program, Job *job,
                               GError **error)
{
    RunFolder *folder = run_folder_enter(options->folder, program, job, error);

    if (folder != NULL && folder->earlier != NULL)
        startup_say(_("the run that was in %s is now in %s"), folder->path, folder->earlier);
    if (folder != NULL && folder->gives_way)
        startup_say(_("another run is still going in that folder, so this one goes into %s"),
                    folder->path);
    return folder;
}

/* `sources` is NULL if none were stored. */
static void say_how_to_open(const char *folder, const char *sources)
{
    g_autofree char *quoted = quote_if_needed(folder);

    if (!run_folder_has_recording(folder))
        startup_say(_("nothing was recorded in %s"), quoted);
    else if (sources != NULL)
        startup_say(_("recorded, with %s; see it with: vprof %s   (or as text: cprof %s)"), sources,
                    quoted, quoted);
    else
        startup_say(_("recorded; see it with: vprof %s   (or as text: cprof %s)"), quoted, quoted);
}

/* A job may have waited a day for its nodes, so it runs even if it cannot be recorded. */
static int run_unrecorded(const Options *options)
{
    g_autoptr(GError) error = NULL;
    Ending ending = child_run(options->command, environ, &error);
    if (error != NULL)
        startup_say("%s", error->message);
    return ending.status;
}

/* Returns the status as waitpid() gives it. */
static int record(const Options *options, GStrv *environment)
{
    Job job = job_identify();
    if (job_speaks(&job))
        warn_of_limits(options);

    g_autoptr(GError) error = NULL;
    g_autoptr(RunFolder) folder = enter_folder(options, options->command[0], &job, &error);
    if (folder == NULL) {
        if (job_speaks(&job))
            startup_say(_("cannot record: %s; running the program all the same"), error->message);
        return run_unrecorded(options);
    }

    *environment = settings_add(*environment, options, &job, folder->path);
    if (options->stores_names)
        storing_enter(&job, folder->path);

    Ending ending = child_run(options->command, *environment, &error);
    if (WIFSIGNALED(ending.status))
        fatal_signal_note(folder->path, ending.pid, WTERMSIG(ending.status));

    guint source_count = options->stores_names ? storing_leave(&job, folder->path) : 0;
    g_autofree char *sources = source_count > 0 ? storing_describe_sources(source_count) : NULL;
    if (error != NULL)
        startup_say("%s", error->message);
    else if (job_speaks(&job))
        say_how_to_open(folder->path, sources);
    else if (sources != NULL)
        startup_say(_("stored with the run: %s"), sources);
    return ending.status;
}

static gboolean attach(const Options *options, GError **error)
{
    g_autofree char *name = attach_check(options->attach_pid, error);
    if (name == NULL)
        return FALSE;

    Job job = job_identify();
    g_autoptr(RunFolder) folder = enter_folder(options, name, &job, error);
    if (folder == NULL)
        return FALSE;

    startup_say(_("watching %s (pid %d) and its descendants until they end; Ctrl+C stops"), name,
                options->attach_pid);
    if (!attach_watch(options->attach_pid, folder->path, job.run_id, error))
        return FALSE;
    say_how_to_open(folder->path, NULL);
    return TRUE;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    startup_init("vmon");

    g_autoptr(Options) options = options_parse(argv, &error);
    if (options == NULL)
        return (int)startup_fail(error);
    if (options->has_shown_help)
        return EXIT_DONE;
    if (options->shows_version) {
        startup_print_version();
        return EXIT_DONE;
    }

    if (options->lists_events) {
        events_list();
        return EXIT_DONE;
    }
    if (options->attach_pid != 0)
        return attach(options, &error) ? EXIT_DONE : (int)startup_fail(error);

    /* A mistyped name must not push the earlier run aside. */
    int refusal = child_check(options->command[0], &error);
    if (refusal != 0) {
        startup_say("%s", error->message);
        return refusal;
    }

    if (sandbox_forbids_recording(options)) {
        startup_say(_("cannot record: a seccomp filter forbids the collector's system calls; "
                      "running the program all the same"));
        return child_imitate_end(run_unrecorded(options));
    }

    if (!events_check(options, &error) || !triggers_check(options, &error))
        return (int)startup_fail(error);

    g_auto(GStrv) environment = preload_add_collector(
        g_get_environ(), options->watches_files ? RUN_IO_COLLECTOR_LIBRARY : RUN_COLLECTOR_LIBRARY,
        &error);
    if (environment != NULL && options->traces_messages)
        environment = preload_add_tracer(environment, &error);
    if (environment == NULL)
        return (int)startup_fail(error);
    return child_imitate_end(record(options, &environment));
}
