#include "apps/vprof/installation.h"

#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

/* From the program's folder. The build has a folder for each program, and one for their tests. */
static const struct {
    const char *installed;
    const char *built;
} places[] = {
    [PART_VMON] = {"vmon", "src/apps/vmon/vmon"},
    [PART_DEMO] = {LIBEXEC_FROM_PROGRAMS "/vprof/heat", "data/heat"},
    [PART_HELP] = {DATA_FROM_PROGRAMS "/vprof/window.html", "help/window.html"},
};

static char *find_in_build(const char *program_folder, Part part)
{
    static const char *const ways_to_the_top[] = {"..", "../..", "../../.."};

    for (gsize i = 0; i < G_N_ELEMENTS(ways_to_the_top); i++) {
        g_autofree char *top = g_canonicalize_filename(ways_to_the_top[i], program_folder);
        g_autofree char *path = g_build_filename(top, places[part].built, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

char *installation_find(Part part, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (program == NULL)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *installed = g_canonicalize_filename(places[part].installed, folder);
    if (g_file_test(installed, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&installed);

    char *built = find_in_build(folder, part);
    if (built == NULL)
        vprof_fail(error, VPROF_ERROR_INPUT, _("%s was not installed."), installed);
    return built;
}
