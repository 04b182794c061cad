#include "apps/vprof/state.h"

#include <glib/gstdio.h>

#define GROUP "vprof"
#define RECENT_RUNS "recent-runs"

enum {
    MOST_RECENT_RUNS = 20,
};

static char *file_path(void)
{
    const char *folder = g_getenv("XDG_STATE_HOME");
    if (folder != NULL && g_path_is_absolute(folder))
        return g_build_filename(folder, "vprof", "state.ini", NULL);
    return g_build_filename(g_get_home_dir(), ".local", "state", "vprof", "state.ini", NULL);
}

/* A missing or damaged file is an empty one. */
static GKeyFile *read_file(void)
{
    g_autofree char *path = file_path();
    GKeyFile *file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    return file;
}

static GKeyFile *known_state(void)
{
    static GKeyFile *state;
    if (state == NULL)
        state = read_file();
    return state;
}

/* Into the file as it is now, since other windows are other processes. To forget is no harm that
 * is worth a message. */
static void save_key(const char *key)
{
    g_autofree char *path = file_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *value = g_key_file_get_value(known_state(), GROUP, key, NULL);
    g_autoptr(GKeyFile) file = read_file();
    g_key_file_set_value(file, GROUP, key, value);

    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    g_mkdir_with_parents(folder, S_IRWXU);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, S_IRUSR | S_IWUSR, NULL);
}

int state_number(const char *key, int otherwise)
{
    g_autoptr(GError) error = NULL;
    int number = g_key_file_get_integer(known_state(), GROUP, key, &error);
    return error == NULL ? number : otherwise;
}

void state_set_number(const char *key, int number)
{
    g_key_file_set_integer(known_state(), GROUP, key, number);
    save_key(key);
}

char *state_text(const char *key)
{
    char *text = g_key_file_get_string(known_state(), GROUP, key, NULL);
    return text != NULL ? text : g_strdup("");
}

void state_set_text(const char *key, const char *text)
{
    g_key_file_set_string(known_state(), GROUP, key, text);
    save_key(key);
}

/* They are kept as URIs, since a path need not be UTF-8. */
GStrv state_recent_runs(void)
{
    g_autoptr(GKeyFile) file = read_file();
    g_auto(GStrv) uris = g_key_file_get_string_list(file, GROUP, RECENT_RUNS, NULL, NULL);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (char **uri = uris; uri != NULL && *uri != NULL; uri++) {
        g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);
        if (path != NULL)
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

void state_add_recent_run(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_auto(GStrv) earlier = state_recent_runs();
    g_autoptr(GPtrArray) uris = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(uris, g_filename_to_uri(absolute, NULL, NULL));
    for (char **other = earlier; *other != NULL && uris->len < MOST_RECENT_RUNS; other++) {
        if (strcmp(*other, absolute) != 0)
            g_ptr_array_add(uris, g_filename_to_uri(*other, NULL, NULL));
    }
    g_key_file_set_string_list(known_state(), GROUP, RECENT_RUNS, (const char **)uris->pdata,
                               uris->len);
    save_key(RECENT_RUNS);
}
