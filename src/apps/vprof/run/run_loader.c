#include "apps/vprof/run/run_loader.h"

#include "load/load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Shared by its owner and its thread. */
enum {
    LONGEST_SILENCE_SECONDS = 3, /* A running process writes more often than once a second. */
};

struct RunLoader {
    RunInputs *inputs;
    Filter *filter;
    GCancellable *cancellable;
    RunLoaded done;
    gpointer data;

    GMutex mutex; /* For the next two. */
    double fraction;
    char *activity;
};

RunInputs *run_inputs_new(const char *const *paths, const char *const *baseline_paths,
                          const SourceSearch *source_search)
{
    RunInputs inputs = {g_strdupv((GStrv)paths), g_strdupv((GStrv)baseline_paths),
                        source_search != NULL ? source_search_copy(source_search)
                                              : source_search_new()};
    return g_memdup2(&inputs, sizeof inputs);
}

RunInputs *run_inputs_copy(const RunInputs *inputs)
{
    RunInputs *copy =
        run_inputs_new((const char *const *)inputs->paths,
                       (const char *const *)inputs->baseline_paths, inputs->source_search);
    copy->study = inputs->study;
    copy->known_fingerprint = inputs->known_fingerprint;
    return copy;
}

void run_inputs_free(RunInputs *inputs)
{
    g_strfreev(inputs->paths);
    g_strfreev(inputs->baseline_paths);
    source_search_free(inputs->source_search);
    g_free(inputs);
}

static void clear_loader(gpointer data)
{
    RunLoader *loader = data;
    run_inputs_free(loader->inputs);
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
char *run_name_of(const char *const *paths)
{
    guint count = g_strv_length((GStrv)paths);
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

typedef struct {
    guint64 size;
    gboolean is_live;
} FileSurvey;

static void survey_file(FileSurvey *survey, const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return;

    /* A file server's clock may be ahead. */
    gint64 age = g_get_real_time() / G_USEC_PER_SEC - status.st_mtime;
    survey->size += status.st_size + 1;
    survey->is_live |= S_ISREG(status.st_mode) && ABS(age) <= LONGEST_SILENCE_SECONDS;
}

static FileSurvey survey_files(GStrv paths)
{
    FileSurvey survey = {0};

    for (; *paths != NULL; paths++) {
        g_autoptr(GDir) folder = g_dir_open(*paths, 0, NULL);
        survey_file(&survey, *paths);
        for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
            g_autofree char *path = g_build_filename(*paths, name, NULL);
            survey_file(&survey, path);
        }
    }
    return survey;
}

/* A run's files change their sizes whenever they are written. When that stops the run is loaded
 * once more, since a process without an end has then been killed. It is never 0. */
static guint64 fingerprint_of(FileSurvey survey)
{
    return 2 * (survey.size + 1) + survey.is_live;
}

static void drop_warnings_of_running(Profile *profile)
{
    for (guint i = profile->warnings->len; i-- > 0;) {
        if (profile_warning(profile, i)->is_normal_while_running)
            g_array_remove_index(profile->warnings, i);
    }
}

static Run *load(RunLoader *loader, GError **error)
{
    const RunInputs *inputs = loader->inputs;
    Progress progress = {loader->cancellable, note_progress, loader};
    FileSurvey survey = survey_files(inputs->paths);
    if (fingerprint_of(survey) == inputs->known_fingerprint)
        return NULL;

    g_autoptr(Profile) profile =
        load_runs((const char *const *)inputs->paths, inputs->study, &progress, error);
    if (profile == NULL ||
        !load_baseline(profile, (const char *const *)inputs->baseline_paths, &progress, error) ||
        !progress_update(&progress, 1, _("Adding up the samples"), error))
        return NULL;

    sources_set_search(profile->sources, inputs->source_search);
    if (survey.is_live)
        drop_warnings_of_running(profile);

    Run *run = run_new(g_steal_pointer(&profile), loader->filter, error);
    if (run != NULL) {
        run->fingerprint = fingerprint_of(survey);
        run->is_live = survey.is_live;
    }
    return run;
}

static void load_on_thread(GTask *task, gpointer source, gpointer loader, GCancellable *cancellable)
{
    GError *error = NULL;
    Run *run = load(loader, &error);

    if (error != NULL)
        g_task_return_error(task, error);
    else
        g_task_return_pointer(task, run, NULL);
}

static void on_thread_done(GObject *source, GAsyncResult *result, gpointer data)
{
    RunLoader *loader = data;
    g_autoptr(GError) error = NULL;
    Run *run = g_task_propagate_pointer(G_TASK(result), &error);

    if (!g_cancellable_is_cancelled(loader->cancellable))
        loader->done(run, error, loader->data);
    else if (run != NULL)
        run_unref(run);
}

RunLoader *run_loader_start(const RunInputs *inputs, const Filter *filter, RunLoaded done,
                            gpointer data)
{
    RunLoader *loader = g_atomic_rc_box_new0(RunLoader);
    loader->inputs = run_inputs_copy(inputs);
    loader->filter = filter != NULL ? filter_copy(filter) : filter_new();
    loader->cancellable = g_cancellable_new();
    loader->done = done;
    loader->data = data;
    loader->activity = g_strdup(_("Looking for the run's files"));
    g_mutex_init(&loader->mutex);

    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_thread_done, loader);
    g_task_set_task_data(task, g_atomic_rc_box_acquire(loader), release_loader);
    g_task_run_in_thread(task, load_on_thread);
    return loader;
}

void run_loader_cancel(RunLoader *loader)
{
    g_cancellable_cancel(loader->cancellable);
    release_loader(loader);
}
