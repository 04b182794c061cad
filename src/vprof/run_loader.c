#include "vprof/run.h"

#include "load/load.h"

#include <glib/gi18n.h>

/* Shared by its owner and its thread. */
struct RunLoader {
    GStrv paths;
    Filter *filter;
    GCancellable *cancellable;
    RunLoaded done;
    gpointer data;

    GMutex mutex; /* For the next two. */
    double fraction;
    char *activity;
};

void run_free(Run *run)
{
    analysis_free(run->analysis);
    profile_free(run->profile);
    g_free(run->name);
    g_free(run);
}

static void clear_loader(gpointer data)
{
    RunLoader *loader = data;
    g_strfreev(loader->paths);
    filter_free(loader->filter);
    g_object_unref(loader->cancellable);
    g_mutex_clear(&loader->mutex);
    g_free(loader->activity);
}

static void release_loader(gpointer loader)
{
    g_atomic_rc_box_release_full(loader, clear_loader);
}

static void note_progress(double fraction, const char *activity, gpointer data)
{
    RunLoader *loader = data;
    g_mutex_lock(&loader->mutex);
    loader->fraction = fraction;
    g_free(loader->activity);
    loader->activity = g_strdup(activity);
    g_mutex_unlock(&loader->mutex);
}

char *run_loader_progress(RunLoader *loader, double *fraction)
{
    g_mutex_lock(&loader->mutex);
    char *activity = g_strdup(loader->activity);
    *fraction = loader->fraction;
    g_mutex_unlock(&loader->mutex);
    return activity;
}

/* The first folder. Files are known by the last, since a program may come first. */
static char *name_of(GStrv paths)
{
    guint count = g_strv_length(paths);
    g_autofree char *path = count > 1 ? g_path_get_dirname(paths[count - 1]) : g_strdup(paths[0]);

    for (guint i = count; i-- > 0;) {
        if (g_file_test(paths[i], G_FILE_TEST_IS_DIR)) {
            g_free(path);
            path = g_strdup(paths[i]);
        }
    }

    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_filename_display_basename(absolute);
}

static void load_on_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    RunLoader *loader = data;
    Progress progress = {cancellable, note_progress, loader};
    GError *error = NULL;

    g_autoptr(Profile) profile =
        load_profile((const char *const *)loader->paths, &progress, &error);
    Analysis *analysis = NULL;
    if (profile != NULL && progress_update(&progress, 1, _("Adding up the samples"), &error))
        analysis = analysis_new(profile, loader->filter, &error);
    if (analysis == NULL) {
        g_task_return_error(task, error);
        return;
    }

    Run *run = g_new(Run, 1);
    *run = (Run){name_of(loader->paths), g_steal_pointer(&profile), analysis};
    g_task_return_pointer(task, run, (GDestroyNotify)run_free);
}

static void on_thread_done(GObject *source, GAsyncResult *result, gpointer data)
{
    RunLoader *loader = data;
    g_autoptr(GError) error = NULL;
    Run *run = g_task_propagate_pointer(G_TASK(result), &error);

    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        loader->done(run, error, loader->data);
}

RunLoader *run_loader_start(const char *const *paths, const Filter *filter, RunLoaded done,
                            gpointer data)
{
    RunLoader *loader = g_atomic_rc_box_new0(RunLoader);
    loader->paths = g_strdupv((GStrv)paths);
    loader->filter = filter != NULL ? filter_copy(filter) : filter_new();
    loader->cancellable = g_cancellable_new();
    loader->done = done;
    loader->data = data;
    loader->activity = g_strdup(_("Looking for the run's files"));
    g_mutex_init(&loader->mutex);

    g_autoptr(GTask) task = g_task_new(NULL, loader->cancellable, on_thread_done, loader);
    g_task_set_task_data(task, g_atomic_rc_box_acquire(loader), release_loader);
    g_task_run_in_thread(task, load_on_thread);
    return loader;
}

void run_loader_cancel(RunLoader *loader)
{
    g_cancellable_cancel(loader->cancellable);
    release_loader(loader);
}
