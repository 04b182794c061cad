#include "present/options.h"

#include <glib/gi18n.h>

const SettingGroup views_group = {"views", N_("Single views:"),
                                  N_("Show the options of single views")};
const SettingGroup comparing_group = {"baseline", N_("Comparing runs:"),
                                      N_("Show the options for comparing runs")};

/* Where it is, or else the first free place. */
static guint find_place(const ViewOptions *options, const Setting *setting)
{
    guint place = 0;
    while (options->settings[place].setting != setting &&
           options->settings[place].setting != NULL) {
        place++;
        g_assert(place < MOST_SETTINGS);
    }
    return place;
}

gboolean options_has(const ViewOptions *options, const Setting *setting)
{
    return options->settings[find_place(options, setting)].setting != NULL;
}

double options_get(const ViewOptions *options, const Setting *setting)
{
    return options_has(options, setting) ? options->settings[find_place(options, setting)].value
                                         : setting->usual;
}

void options_set(ViewOptions *options, const Setting *setting, double value)
{
    guint place = find_place(options, setting);
    options->settings[place].setting = setting;
    options->settings[place].value = value;
}
