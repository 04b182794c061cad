#include "load/load.h"

#include "features/registry.h"
#include "format/run_layout.h"
#include "import/gprof/stack_estimate.h"
#include "import/vprof/bundle.h"
#include "import/vprof/names_file.h"
#include "load/naming.h"
#include "load/programs.h"
#include "load/reading.h"
#include "load/storing.h"
#include "model/error.h"

#include <glib/gi18n.h>

/* The part of the progress bar that reading takes; naming takes the rest. */
#define READING_SHARE 0.6

#define GPROF_FILE "gmon.out"

static Inputs *find_inputs(Profile *profile, const char *const *paths)
{
    Inputs *inputs = inputs_new(profile);
    inputs_add(inputs, paths, g_strv_length((GStrv)paths));

    /* A program alone stands for the file that it has left in the working folder. */
    if (inputs->data_files->len == 0 && profile->warnings->len == 0 &&
        inputs_add_if_present(inputs, (const char *[]){RUN_SAMPLES_FILE}, 1) == 0)
        inputs_add_if_present(inputs, (const char *[]){GPROF_FILE}, 1);
    return inputs;
}

static gboolean explain_nothing_loaded(const Inputs *inputs, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < inputs->profile->warnings->len; i++)
        g_string_append_printf(text, "%s\n", profile_warning(inputs->profile, i)->text);
    if (text->len == 0 && inputs->data_files->len > 0)
        g_string_printf(text, _("%s: the file holds no recording; open the run's folder"),
                        g_array_index(inputs->data_files, DataFile, 0).path);
    else if (text->len == 0 && inputs->programs->len > 0)
        g_string_printf(text,
                        _("%s: this is a program, not a recording, and there is no %s in this "
                          "folder; record one with: vmon %s"),
                        (char *)inputs->programs->pdata[0], RUN_SAMPLES_FILE,
                        (char *)inputs->programs->pdata[0]);
    return vprof_fail(error, VPROF_ERROR_INPUT, "%s", g_strchomp(text->str));
}

static void note_stores_of_sources(const Inputs *inputs)
{
    for (guint i = 0; i < inputs->data_files->len; i++) {
        const DataFile *file = &g_array_index(inputs->data_files, DataFile, i);
        if (file->format == &names_format || file->format == &merged_format)
            sources_add_store(inputs->profile->sources, file->path);
    }
}

static Detail detail_of(const Inputs *inputs)
{
    return bundling_detail(bundling_measure(inputs->data_files));
}

static gboolean read_and_name(Inputs *inputs, Detail detail, const Progress *progress,
                              GError **error)
{
    Profile *profile = inputs->profile;
    g_autoptr(Names) stored = names_new();

    if (!reading_run(inputs, detail, stored, progress, READING_SHARE, error))
        return FALSE;
    if (profile->processes->len == 0)
        return explain_nothing_loaded(inputs, error);
    note_stores_of_sources(inputs);

    g_autofree const char **given_paths = programs_match(profile, inputs->programs);
    profile_finish(profile);
    if (!naming_run(profile, given_paths, stored, progress, READING_SHARE, error))
        return FALSE;
    stack_estimate_run(profile);
    return TRUE;
}

Profile *load_profile(const char *const *paths, const Progress *progress, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Inputs) inputs = find_inputs(profile, paths);

    if (!read_and_name(inputs, detail_of(inputs), progress, error))
        return NULL;
    features_interpret(profile);
    return g_steal_pointer(&profile);
}

static guint count_threads(const Profile *profile)
{
    guint count = 0;
    for (guint i = 0; i < profile->processes->len; i++)
        count += MAX(profile_process(profile, i)->threads->len, 1);
    return count;
}

/* Nobody sees the timelines of the other runs. */
static gboolean is_about_blur(const Warning *warning)
{
    return strcmp(warning->kind, BUNDLE_WARNING_SUMMED) == 0 ||
           strcmp(warning->kind, BUNDLE_WARNING_THINNED) == 0;
}

/* Each warning says which run it is of. */
static void gather_warnings(const StudiedRuns *runs, guint own_count)
{
    for (guint i = 0; i < runs->count; i++) {
        const Profile *profile = runs->profiles[i];
        for (guint j = 0; j < (profile == runs->shown ? own_count : profile->warnings->len); j++) {
            Warning warning = *profile_warning(profile, j);
            if (profile == runs->shown || !is_about_blur(&warning))
                profile_warn(runs->shown, warning.kind, "%s: %s", runs->names[i], warning.text);
        }
    }
    g_array_remove_range(runs->shown->warnings, 0, own_count);
}

/* All are held at once, so they share the room that one run has. */
static gboolean load_each(const char *const *paths, GPtrArray *profiles, const Progress *progress,
                          GError **error)
{
    g_autoptr(GPtrArray) all_inputs = g_ptr_array_new_with_free_func((GDestroyNotify)inputs_free);
    RunSize together = {0};

    for (guint i = 0; paths[i] != NULL; i++) {
        g_ptr_array_add(profiles, profile_new());
        Inputs *inputs = find_inputs(profiles->pdata[i], (const char *[]){paths[i], NULL});
        RunSize size = bundling_measure(inputs->data_files);
        g_ptr_array_add(all_inputs, inputs);
        together.samples += size.samples;
        together.readings += size.readings;
    }

    for (guint i = 0; i < profiles->len; i++) {
        if (!read_and_name(all_inputs->pdata[i], bundling_detail(together), progress, error))
            return FALSE;
        features_interpret(profiles->pdata[i]);
    }
    return TRUE;
}

Profile *load_runs(const char *const *paths, StudyKind study, const Progress *progress,
                   GError **error)
{
    if (study == STUDY_NONE)
        return load_profile(paths, progress, error);

    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!load_each(paths, profiles, progress, error))
        return NULL;

    guint largest = 0;
    for (guint i = 0; i < profiles->len; i++) {
        g_ptr_array_add(names, text_make_printable(paths[i]));
        if (count_threads(profiles->pdata[i]) > count_threads(profiles->pdata[largest]))
            largest = i;
    }

    /* The study's own warnings name their runs already, and come first. */
    StudiedRuns runs = {profiles->pdata[largest], (const Profile *const *)profiles->pdata,
                        (const char *const *)names->pdata, profiles->len, study == STUDY_WEAK};
    guint own_count = runs.shown->warnings->len;
    if (!features_study(&runs, error))
        return NULL;
    gather_warnings(&runs, own_count);
    return g_ptr_array_steal_index(profiles, largest);
}

Profile *load_and_store_names(const char *const *paths, const SourceSearch *search,
                              const Progress *progress, guint *source_count, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Inputs) inputs = find_inputs(profile, paths);
    g_autoptr(GPtrArray) folders = inputs_folders_of_captures(inputs);
    profile->trace->ignores_calls = TRUE;

    /* One file serves the whole folder, so it must not be replaced by one that serves a part. */
    inputs_add(inputs, (const char *const *)folders->pdata, folders->len);
    if (!read_and_name(inputs, detail_of(inputs), progress, error))
        return NULL;
    if (folders->len == 0) {
        vprof_fail(error, VPROF_ERROR_INPUT,
                   _("names can be stored only with samples or calls that VProf has recorded"));
        return NULL;
    }

    /* Names are stored before they are interpreted, which each loading does again. */
    g_autoptr(GByteArray) file = names_file_begin(profile->code, profile->loops);
    features_interpret(profile);
    sources_set_search(profile->sources, search);

    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func(g_free);
    *source_count = storing_add_hot_sources(file, profile, originals);
    names_file_end(file);
    return storing_write(file, folders, originals, error) ? g_steal_pointer(&profile) : NULL;
}

GByteArray *load_names_file(const char *path, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Inputs) inputs = find_inputs(profile, (const char *[]){path, NULL});
    profile->trace->ignores_calls = TRUE;
    if (!read_and_name(inputs, detail_of(inputs), NULL, error))
        return NULL;

    GByteArray *file = names_file_begin(profile->code, profile->loops);
    names_file_end(file);
    return file;
}

gboolean load_baseline(Profile *profile, const char *const *paths, const Progress *progress,
                       GError **error)
{
    if (paths == NULL)
        return TRUE;

    profile->baseline = load_profile(paths, progress, error);
    if (profile->baseline == NULL) {
        g_prefix_error(error, _("the baseline: "));
        return FALSE;
    }

    for (guint i = 0; i < profile->baseline->warnings->len; i++) {
        const Warning *warning = profile_warning(profile->baseline, i);
        profile_warn(profile, warning->kind, _("the baseline: %s"), warning->text);
    }
    return TRUE;
}
