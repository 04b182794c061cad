#include "load/load.h"

#include "capture/run_layout.h"
#include "formats/capture_reader.h"
#include "load/inputs.h"
#include "load/interpret.h"
#include "load/naming.h"
#include "model/error.h"

#include <glib/gi18n.h>

/* The part of the progress bar that reading takes; naming takes the rest. */
#define READING_SHARE 0.6

/* So that "vprof run/vmon.out*" shows memory too. */
static void add_procmon_file_beside(Inputs *inputs, const char *capture_path,
                                    const Process *process)
{
    g_autofree char *folder = g_path_get_dirname(capture_path);
    g_autofree char *name = g_strdup_printf(RUN_PROCMON_PREFIX "%s_%u" RUN_PROCMON_SUFFIX,
                                            process->key.host, process->key.pid);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (strchr(name, '/') == NULL)
        inputs_add_if_present(inputs, path);
}

static void read_file(Inputs *inputs, DataFile file)
{
    Profile *profile = inputs->profile;
    guint known_processes = profile->processes->len;
    g_autoptr(GError) error = NULL;
    g_autofree char *bytes = NULL;
    gsize size = 0;

    /* Not mapped: a file that shrank meanwhile would then crash us. */
    if (!g_file_get_contents(file.path, &bytes, &size, &error) ||
        !file.format->read(&(Input){file.path, bytes, size}, profile, &error))
        profile_warn(profile, "unusable-input", "%s", error->message);
    else if (file.format == &capture_format && profile->processes->len > known_processes)
        add_procmon_file_beside(inputs, file.path, profile_process(profile, known_processes));
}

/* Captures go first, because what they say of a process outranks an editable text file. */
static int compare_formats(gconstpointer first, gconstpointer second)
{
    return (((const DataFile *)second)->format == &capture_format) -
           (((const DataFile *)first)->format == &capture_format);
}

static gboolean read_files(Inputs *inputs, const Progress *progress, GError **error)
{
    g_array_sort(inputs->data_files, compare_formats);

    for (guint i = 0; i < inputs->data_files->len; i++) {
        DataFile file = g_array_index(inputs->data_files, DataFile, i);
        g_autofree char *name = text_make_printable(text_base_name(file.path));
        g_autofree char *activity = g_strdup_printf(_("Reading %s"), name);
        if (!progress_update(progress, READING_SHARE * i / inputs->data_files->len, activity,
                             error))
            return FALSE;
        read_file(inputs, file);
    }
    return TRUE;
}

static void explain_nothing_loaded(const Inputs *inputs, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < inputs->profile->warnings->len; i++)
        g_string_append_printf(text, "%s\n", profile_warning(inputs->profile, i)->text);
    if (text->len == 0 && inputs->programs->len > 0)
        g_string_printf(text, _("%s: this is a program, not a recording; record one with: vmon %s"),
                        (char *)inputs->programs->pdata[0], (char *)inputs->programs->pdata[0]);
    vprof_fail(error, VPROF_ERROR_INPUT, "%s", g_strchomp(text->str));
}

Profile *load_profile(const char *const *paths, const Progress *progress, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Inputs) inputs = inputs_new(profile);

    for (; *paths != NULL; paths++)
        inputs_add(inputs, *paths);
    if (!read_files(inputs, progress, error))
        return NULL;
    if (profile->processes->len == 0) {
        explain_nothing_loaded(inputs, error);
        return NULL;
    }

    profile_finish(profile);
    if (!naming_run(profile, inputs->programs, progress, READING_SHARE, error))
        return NULL;
    interpret_profile(profile);
    return g_steal_pointer(&profile);
}
