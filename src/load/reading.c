#include "load/reading.h"

#include "capture/run_layout.h"
#include "formats/capture_reader.h"
#include "formats/importer.h"

#include <glib/gi18n.h>

/* So that "vprof run/vmon.out*" shows memory too. */
static void add_procmon_file(Inputs *inputs, const char *capture_path, const Process *process)
{
    g_autofree char *name = g_strdup_printf(RUN_PROCMON_PREFIX "%s_%u" RUN_PROCMON_SUFFIX,
                                            process->key.host, process->key.pid);
    g_autofree char *folder = g_path_get_dirname(capture_path);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (strchr(name, '/') == NULL)
        inputs_add_if_present(inputs, path);
}

static void read_file(Inputs *inputs, DataFile file, Input input)
{
    Profile *profile = inputs->profile;
    guint known_processes = profile->processes->len;
    g_autoptr(GError) error = NULL;
    g_autofree char *bytes = NULL;

    /* Not mapped: a file that shrank meanwhile would then crash us. */
    if (!file.format->opens_file_itself)
        g_file_get_contents(file.path, &bytes, &input.size, &error);
    input.path = file.path;
    input.bytes = bytes;

    if (error != NULL || !file.format->read(&input, profile, &error))
        profile_warn(profile, "unusable-input", "%s", error->message);
    else if (file.format == &capture_format && profile->processes->len > known_processes)
        add_procmon_file(inputs, file.path, profile_process(profile, known_processes));
}

/* Captures go first, because what they say of a process outranks an editable text file. */
static int compare_formats(gconstpointer first, gconstpointer second)
{
    return (((const DataFile *)second)->format == &capture_format) -
           (((const DataFile *)first)->format == &capture_format);
}

gboolean reading_run(Inputs *inputs, Names *stored_names, const Progress *progress, double end,
                     GError **error)
{
    g_autoptr(GPtrArray) folders = inputs_folders_of_captures(inputs);
    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], RUN_NAMES_FILE, NULL);
        inputs_add_if_present(inputs, path);
    }
    g_array_sort(inputs->data_files, compare_formats);

    Input shared = {.stored_names = stored_names,
                    .cancellable = progress != NULL ? progress->cancellable : NULL};
    for (guint i = 0; i < inputs->data_files->len; i++) {
        DataFile file = g_array_index(inputs->data_files, DataFile, i);
        g_autofree char *name = text_make_printable(text_base_name(file.path));
        g_autofree char *activity = g_strdup_printf(_("Reading %s"), name);
        if (!progress_update(progress, end * i / inputs->data_files->len, activity, error))
            return FALSE;
        read_file(inputs, file, shared);
    }
    importer_number_ranks(inputs->profile);
    return TRUE;
}
