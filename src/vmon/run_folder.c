#include "vmon/run_folder.h"

#include "capture/format.h"
#include "capture/procmon_format.h"
#include "capture/run_layout.h"
#include "model/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* Holds the id of the run whose files are in the folder. */
#define OWNER_FILE ".vmon-run"

#define PROCMON_BEGINNING ("# " PROCMON_KEY_VERSION)

#define WAIT_MICROSECONDS 20000
#define PATIENCE_MICROSECONDS (G_GINT64_CONSTANT(300) * G_USEC_PER_SEC)

static gboolean fail_at(const char *path, GError **error)
{
    return vprof_fail(error, VPROF_ERROR_OUTPUT, "%s: %s", path, g_strerror(errno));
}

/* A name proves nothing: flow.data may well be the program's input. */
static gboolean begins_as_ours(const char *folder, const char *name)
{
    static const char *const beginnings[] = {CAPTURE_MAGIC, CAPTURE_FLOW_MAGIC, NAMES_MAGIC,
                                             PROCMON_BEGINNING};
    char head[sizeof PROCMON_BEGINNING] = "";
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return FALSE;

    G_GNUC_UNUSED gssize size = read(file, head, sizeof head - 1);
    close(file);
    for (gsize i = 0; i < G_N_ELEMENTS(beginnings); i++) {
        if (g_str_has_prefix(head, beginnings[i]))
            return TRUE;
    }
    return FALSE;
}

static GPtrArray *list_recorded_files(const char *path, guint at_most)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    const char *name = NULL;

    while (folder != NULL && names->len < at_most && (name = g_dir_read_name(folder)) != NULL) {
        if (run_is_recorded_file(name) && begins_as_ours(path, name))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

gboolean run_folder_has_recording(const char *path)
{
    g_autoptr(GPtrArray) names = list_recorded_files(path, 1);
    return names->len > 0;
}

static char *make_subfolder(const char *path, GError **error)
{
    for (guint number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("earlier-%u", number);
        g_autofree char *subfolder = g_build_filename(path, name, NULL);
        if (g_mkdir(subfolder, 0777) == 0)
            return g_steal_pointer(&subfolder);
        if (errno != EEXIST) {
            fail_at(subfolder, error);
            return NULL;
        }
    }
}

static gboolean move_earlier_run(const char *path, char **earlier, GError **error)
{
    g_autoptr(GPtrArray) names = list_recorded_files(path, G_MAXUINT);
    if (names->len == 0)
        return TRUE;

    *earlier = make_subfolder(path, error);
    for (guint i = 0; *earlier != NULL && i < names->len; i++) {
        g_autofree char *from = g_build_filename(path, names->pdata[i], NULL);
        g_autofree char *to = g_build_filename(*earlier, names->pdata[i], NULL);
        if (g_rename(from, to) != 0)
            return fail_at(from, error);
    }
    return *earlier != NULL;
}

static gboolean is_owned_by(const char *owner_path, const char *id)
{
    g_autofree char *owner = NULL;
    return g_file_get_contents(owner_path, &owner, NULL, NULL) && strcmp(owner, id) == 0;
}

static gboolean take_over(const char *path, const char *owner_path, const char *id, char **earlier,
                          GError **error)
{
    /* Another rank may have finished between our look and our turn. */
    return is_owned_by(owner_path, id) ||
           (move_earlier_run(path, earlier, error) &&
            g_file_set_contents_full(
                owner_path, id, -1,
                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error));
}

gboolean run_folder_prepare(const char *path, guint64 run_id, char **earlier, GError **error)
{
    g_autofree char *id = g_strdup_printf("%016" G_GINT64_MODIFIER "x", run_id);
    g_autofree char *owner_path = g_build_filename(path, OWNER_FILE, NULL);
    g_autofree char *turn_path = g_strconcat(owner_path, "-", id, NULL);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_MICROSECONDS;

    if (g_mkdir_with_parents(path, 0777) != 0)
        return fail_at(path, error);

    /* Making a folder is the one step that is atomic on every cluster file system. */
    while (!is_owned_by(owner_path, id)) {
        if (g_mkdir(turn_path, 0777) == 0) {
            gboolean is_ours = take_over(path, owner_path, id, earlier, error);
            g_rmdir(turn_path);
            return is_ours;
        }
        if (errno != EEXIST)
            return fail_at(path, error);
        if (g_get_monotonic_time() > deadline)
            return fail_at(turn_path, error);
        g_usleep(WAIT_MICROSECONDS);
    }
    return TRUE;
}
