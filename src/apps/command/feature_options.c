#include "apps/command/feature_options.h"

#include "config.h"
#include "features/registry.h"

static GPtrArray *list_settings(void)
{
    GPtrArray *settings = g_ptr_array_new();
    for (const Feature *const *feature = features; *feature != NULL; feature++) {
        for (const Setting *const *own = (*feature)->settings; own != NULL && *own != NULL; own++)
            g_ptr_array_add(settings, (gpointer)*own);
    }
    return settings;
}

static gboolean has_name(gconstpointer setting, gconstpointer name)
{
    return strcmp(((const Setting *)setting)->name, name) == 0;
}

static gboolean on_option(const char *option, const char *text, gpointer options, GError **error)
{
    g_autoptr(GPtrArray) settings = list_settings();
    guint index = 0;
    g_ptr_array_find_with_equal_func(settings, option + strlen("--"), has_name, &index);

    const Setting *setting = g_ptr_array_index(settings, index);
    double value = 1;
    if (setting->parse != NULL && !setting->parse(option, text, &value, error))
        return FALSE;

    options_set(options, setting, value);
    return TRUE;
}

static GOptionGroup *add_group(GOptionContext *context, const SettingGroup *heading,
                               ViewOptions *options)
{
    GOptionGroup *group =
        g_option_group_new(heading->name, heading->title, heading->description, options, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_context_add_group(context, group);
    return group;
}

void feature_options_add(GOptionContext *context, ViewOptions *options, GStrv *baseline_paths)
{
    g_autoptr(GPtrArray) settings = list_settings();
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);

    GOptionGroup *comparing = add_group(context, &comparing_group, options);
    g_hash_table_insert(groups, (gpointer)&comparing_group, comparing);
    g_option_group_add_entries(
        comparing, (GOptionEntry[]){{"baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, baseline_paths,
                                     N_("Compare with this earlier run"), N_("INPUT")},
                                    {0}});

    for (guint i = 0; i < settings->len; i++) {
        const Setting *setting = g_ptr_array_index(settings, i);
        if (!g_hash_table_contains(groups, setting->group))
            g_hash_table_insert(groups, (gpointer)setting->group,
                                add_group(context, setting->group, options));

        /* Texts are taken as bytes, so that the locale of a batch job cannot reject them. */
        int flags = setting->argument != NULL ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG;
        GOptionEntry entries[] = {{setting->name, 0, flags, G_OPTION_ARG_CALLBACK, on_option,
                                   setting->description, setting->argument},
                                  {0}};
        g_option_group_add_entries(g_hash_table_lookup(groups, setting->group), entries);
    }
}

const char *feature_options_needing_baseline(const ViewOptions *options)
{
    for (guint i = 0; i < MOST_SETTINGS && options->settings[i].setting != NULL; i++) {
        if (options->settings[i].setting->needs_baseline)
            return options->settings[i].setting->name;
    }
    return NULL;
}

gboolean feature_options_check(const ViewOptions *options, GError **error)
{
    for (guint i = 0; i < MOST_SETTINGS && options->settings[i].setting != NULL; i++) {
        const Setting *setting = options->settings[i].setting;
        if (setting->needs != NULL && !options_has(options, setting->needs))
            return vprof_fail(error, VPROF_ERROR_USAGE, _("--%s needs --%s"), setting->name,
                              setting->needs->name);
    }
    return TRUE;
}
