#include "apps/command/source_options.h"

#include "config.h"
#include "model/error.h"

#include <glib/gi18n.h>

static gboolean check_folder(const char *option, const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("%s takes a folder, and there is none at '%s'"),
                      option, path);
}

static gboolean on_folder(const char *option, const char *path, gpointer search, GError **error)
{
    source_search_add_folder(search, path);
    return check_folder(option, path, error);
}

static gboolean on_tree(const char *option, const char *path, gpointer search, GError **error)
{
    source_search_add_tree(search, path);
    return check_folder(option, path, error);
}

static gboolean on_prefix(const char *option, const char *text, gpointer search, GError **error)
{
    g_auto(GStrv) prefixes = g_strsplit(text, "=", 2);
    if (g_strv_length(prefixes) != 2 || *prefixes[0] == '\0')
        return vprof_fail(error, VPROF_ERROR_USAGE,
                          _("%s takes two folders, as in /scratch/src=/home/me/src, not '%s'"),
                          option, text);

    source_search_add_prefix(search, prefixes[0], prefixes[1]);
    return check_folder(option, prefixes[1], error);
}

GOptionGroup *source_options_new_group(SourceSearch *search)
{
    static const GOptionEntry entries[] = {
        {"directory", 'd', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_folder,
         N_("Look for sources in this folder"), N_("DIR")},
        {"recursive-directory", 'D', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_tree,
         N_("Look in this folder and all below it"), N_("DIR")},
        {"source-map", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_prefix,
         N_("What was compiled in OLD is now in NEW"), N_("OLD=NEW")},
        {0},
    };

    GOptionGroup *group = g_option_group_new(
        "sources", N_("Source files:"), N_("Show the options for finding sources"), search, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, entries);
    return group;
}
