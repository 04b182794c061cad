#include "load/inputs.h"

#include "capture/run_layout.h"
#include "formats/capture_reader.h"
#include "formats/names_file.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum {
    NAMED_BY_USER,
    FOUND_IN_FOLDER,
} Origin;

static void clear_data_file(gpointer file)
{
    g_free(((DataFile *)file)->path);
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

static char *identity_of(const struct stat *status)
{
    return g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

static gboolean is_first_sight(Inputs *inputs, const struct stat *status)
{
    return g_hash_table_add(inputs->seen, identity_of(status));
}

static void forget_sight(Inputs *inputs, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *identity = identity_of(&status);
    g_hash_table_remove(inputs->seen, identity);
}

static gssize read_head(const char *path, char head[FORMAT_HEAD_SIZE])
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return -1;

    gssize size = read(descriptor, head, FORMAT_HEAD_SIZE);
    int saved_errno = errno;
    close(descriptor);
    errno = saved_errno;
    return size;
}

static void add_file(Inputs *inputs, const char *path, const struct stat *status, Origin origin)
{
    char head[FORMAT_HEAD_SIZE];
    gssize size = read_head(path, head);
    if (size <= 0) {
        reject(inputs, path, origin, size < 0 ? g_strerror(errno) : _("the file is empty"));
        return;
    }

    if (size >= SELFMAG && memcmp(head, ELFMAG, SELFMAG) == 0) {
        if (origin == NAMED_BY_USER)
            g_ptr_array_add(inputs->programs, g_strdup(path));
        return;
    }

    const Format *format = format_recognise(&(Input){path, head, size});
    inputs->recognised_count += format != NULL;
    if (format == NULL)
        reject(inputs, path, origin,
               _("it is neither a program nor a kind of file that VProf reads"));
    else if (is_first_sight(inputs, status))
        g_array_append_vals(inputs->data_files, &(DataFile){g_strdup(path), format}, 1);
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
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
        forget_sight(inputs, file->path);
        g_array_remove_index(files, i);
    }
}

static void add_folder(Inputs *inputs, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (folder == NULL) {
        reject(inputs, path, NAMED_BY_USER, g_strerror(errno));
        return;
    }

    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(folder)) != NULL;)
        g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_ptr_array_sort(paths, compare_paths);

    guint recognised_before = inputs->recognised_count;
    guint first_new = inputs->data_files->len;
    for (guint i = 0; i < paths->len; i++)
        inputs_add_if_present(inputs, g_ptr_array_index(paths, i));
    keep_one_recording(inputs, first_new);
    if (inputs->recognised_count == recognised_before)
        reject(inputs, path, NAMED_BY_USER, _("the folder holds no recorded files"));
}

void inputs_add_if_present(Inputs *inputs, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        add_file(inputs, path, &status, FOUND_IN_FOLDER);
}

void inputs_add(Inputs *inputs, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        reject(inputs, path, NAMED_BY_USER, g_strerror(errno));
    else if (S_ISREG(status.st_mode))
        add_file(inputs, path, &status, NAMED_BY_USER);
    else if (!S_ISDIR(status.st_mode))
        reject(inputs, path, NAMED_BY_USER, _("it is neither a file nor a folder"));
    else if (is_first_sight(inputs, &status))
        add_folder(inputs, path);
}

GPtrArray *inputs_folders_of_captures(const Inputs *inputs)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < inputs->data_files->len; i++) {
        const DataFile *file = &g_array_index(inputs->data_files, DataFile, i);
        g_autofree char *folder = g_path_get_dirname(file->path);
        if (file->format == &capture_format && !g_hash_table_contains(seen, folder)) {
            g_hash_table_add(seen, folder);
            g_ptr_array_add(folders, g_steal_pointer(&folder));
        }
    }
    return folders;
}
