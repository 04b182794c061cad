#include "load/inputs.h"

#include "format/run_layout.h"
#include "import/format_table.h"
#include "import/short/short_file_reader.h"
#include "import/vprof/capture_reader.h"
#include "import/vprof/names_file.h"
#include "load/probe.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdint.h>

typedef enum {
    NAMED_BY_USER,
    FOUND_IN_FOLDER,
} Origin;

static void clear_data_file(gpointer data)
{
    DataFile *file = data;
    g_free(file->path);
    g_free(file->identity);
}

Inputs *inputs_new(Profile *profile)
{
    Inputs *inputs = g_new0(Inputs, 1);
    inputs->profile = profile;
    inputs->data_files = g_array_new(FALSE, FALSE, sizeof(DataFile));
    g_array_set_clear_func(inputs->data_files, clear_data_file);
    inputs->programs = g_ptr_array_new_with_free_func(g_free);
    inputs->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return inputs;
}

void inputs_free(Inputs *inputs)
{
    g_array_unref(inputs->data_files);
    g_ptr_array_unref(inputs->programs);
    g_hash_table_unref(inputs->seen);
    g_free(inputs);
}

/* A folder may hold anything. Only what is named like one of our files is worth a complaint. */
static void reject(Inputs *inputs, const char *path, Origin origin, const char *cause)
{
    if (origin == NAMED_BY_USER || run_is_recorded_file(text_base_name(path)))
        profile_warn(inputs->profile, "unusable-input", "%s: %s", path, cause);
}

static char *identity_of(const Probe *probe)
{
    return g_strdup_printf("%ju:%ju", (uintmax_t)probe->device, (uintmax_t)probe->inode);
}

static gboolean is_first_sight(Inputs *inputs, const Probe *probe)
{
    return g_hash_table_add(inputs->seen, identity_of(probe));
}

static const char *explain_uselessness(const Probe *probe)
{
    switch (probe->kind) {
    case PROBE_SPECIAL:
        return _("it is neither a file nor a folder");
    case PROBE_EMPTY:
        return _("the file is empty");
    case PROBE_UNKNOWN:
        return probe->refusal;
    default:
        return g_strerror(probe->cause);
    }
}

static void add_file(Inputs *inputs, const Probe *probe, Origin origin)
{
    if (probe->kind == PROBE_DATA) {
        if (is_first_sight(inputs, probe))
            g_array_append_vals(
                inputs->data_files,
                &(DataFile){g_strdup(probe->path), probe->format, probe->size, identity_of(probe)},
                1);
    } else if (probe->kind == PROBE_PROGRAM) {
        if (origin == NAMED_BY_USER)
            g_ptr_array_add(inputs->programs, g_strdup(probe->path));
    } else {
        reject(inputs, probe->path, origin, explain_uselessness(probe));
    }
}

guint inputs_add_if_present(Inputs *inputs, const char *const *paths, guint count)
{
    g_autoptr(GArray) probes = probe_paths(paths, count);
    guint data_count = 0;

    for (guint i = 0; i < count; i++) {
        const Probe *probe = &g_array_index(probes, Probe, i);
        if (probe->kind != PROBE_ABSENT && probe->kind != PROBE_FOLDER &&
            probe->kind != PROBE_SPECIAL)
            add_file(inputs, probe, FOUND_IN_FOLDER);
        data_count += probe->kind == PROBE_DATA;
    }
    return data_count;
}

/* A working folder may hold one run in several forms, or the runs of several profilers. Our own
 * files win, and else the first kind in the table of formats. */
static void keep_one_recording(Inputs *inputs, guint first)
{
    GArray *files = inputs->data_files;
    const Format *best = NULL;

    for (guint i = first; i < files->len; i++) {
        const Format *format = g_array_index(files, DataFile, i).format;
        if (format != &names_format && (best == NULL || format_is_preferred(format, best)))
            best = format;
    }

    for (guint i = files->len; best != NULL && i-- > first;) {
        const DataFile *file = &g_array_index(files, DataFile, i);
        if (!file->format->is_foreign || file->format == best)
            continue;
        if (best->is_foreign || run_is_recorded_file(text_base_name(file->path)))
            profile_warn(inputs->profile, "mixed-runs",
                         _("%s: left out, because the folder holds another kind of profile too; "
                           "open it by itself"),
                         file->path);
        g_hash_table_remove(inputs->seen, file->identity);
        g_array_remove_index(files, i);
    }
}

static void add_folder(Inputs *inputs, const char *path)
{
    g_autoptr(GPtrArray) paths = probe_list_folder(path);
    guint first_new = inputs->data_files->len;

    if (paths == NULL)
        reject(inputs, path, NAMED_BY_USER, g_strerror(errno));
    else if (inputs_add_if_present(inputs, (const char *const *)paths->pdata, paths->len) == 0)
        reject(inputs, path, NAMED_BY_USER, _("the folder holds no recorded files"));
    keep_one_recording(inputs, first_new);
}

static void warn_of_mixed_profilers(const Inputs *inputs)
{
    const DataFile *foreign = NULL;
    gboolean has_capture = FALSE;

    for (guint i = 0; i < inputs->data_files->len; i++) {
        const DataFile *file = &g_array_index(inputs->data_files, DataFile, i);
        has_capture |= file->format == &capture_format;
        if (file->format->is_foreign)
            foreign = file;
    }
    if (has_capture && foreign != NULL)
        profile_warn(inputs->profile, "mixed-runs",
                     _("%s is another profiler's file, and was added to the run; if it is of the "
                       "same execution, that counts twice"),
                     foreign->path);
}

void inputs_add(Inputs *inputs, const char *const *paths, guint count)
{
    g_autoptr(GArray) probes = probe_paths(paths, count);
    g_autoptr(GPtrArray) companions = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < count; i++) {
        const Probe *probe = &g_array_index(probes, Probe, i);
        if (probe->kind != PROBE_FOLDER)
            add_file(inputs, probe, NAMED_BY_USER);
        else if (is_first_sight(inputs, probe))
            add_folder(inputs, probe->path);

        /* So that "vprof run/vmon.out*" shows memory too. */
        if (probe->procmon_name != NULL) {
            g_autofree char *folder = g_path_get_dirname(probe->path);
            g_ptr_array_add(companions, g_build_filename(folder, probe->procmon_name, NULL));
        }
    }
    inputs_add_if_present(inputs, (const char *const *)companions->pdata, companions->len);
    warn_of_mixed_profilers(inputs);
}

GPtrArray *inputs_folders_of_captures(const Inputs *inputs)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < inputs->data_files->len; i++) {
        const DataFile *file = &g_array_index(inputs->data_files, DataFile, i);
        g_autofree char *folder = g_path_get_dirname(file->path);
        gboolean has_captures =
            file->format == &capture_format || file->format == &short_file_format;
        if (has_captures && !g_hash_table_contains(seen, folder)) {
            g_hash_table_add(seen, folder);
            g_ptr_array_add(folders, g_steal_pointer(&folder));
        }
    }
    return folders;
}

void inputs_add_stored_names(Inputs *inputs)
{
    g_autoptr(GPtrArray) folders = inputs_folders_of_captures(inputs);

    for (guint i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], RUN_NAMES_FILE, NULL);
        inputs_add_if_present(inputs, (const char *[]){path}, 1);
    }
}

static int compare_formats(gconstpointer first, gconstpointer second)
{
    return (((const DataFile *)second)->format == &capture_format) -
           (((const DataFile *)first)->format == &capture_format);
}

guint inputs_sort(Inputs *inputs)
{
    GArray *files = inputs->data_files;
    guint count = 0;

    g_array_sort(files, compare_formats);
    while (count < files->len && g_array_index(files, DataFile, count).format == &capture_format)
        count++;
    return count;
}
