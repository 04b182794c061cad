#include "apps/vmon/recorded_files.h"

#include "format/format.h"
#include "format/procmon_format.h"
#include "format/run_layout.h"
#include "format/short_file.h"

#include <fcntl.h>
#include <unistd.h>

#define PROCMON_BEGINNING ("# " PROCMON_KEY_VERSION)

/* A name proves nothing: flow.data may well be the program's input. */
static gboolean begins_as_ours(const char *folder, const char *name)
{
    static const char *const beginnings[] = {CAPTURE_MAGIC, CAPTURE_FLOW_MAGIC, NAMES_MAGIC,
                                             SHORT_FILE_MAGIC, PROCMON_BEGINNING};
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

GPtrArray *recorded_files_list(const char *path, guint at_most)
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
