#include "command/baseline.h"

#include "analysis/comparison.h"
#include "config.h"
#include "load/load.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean on_limit(const char *option, const char *text, gpointer baseline, GError **error)
{
    g_autofree char *number = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
    char *end = NULL;
    double percent = g_ascii_strtod(number, &end);

    ((Baseline *)baseline)->allowed_share = percent / 100;
    return (end != number && (*g_strchug(end) == '\0' || strcmp(end, "%") == 0) && percent >= 0 &&
            isfinite(percent)) ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("%s takes a percentage such as 10, not '%s'"),
                      option, text);
}

static gboolean check_options(GOptionContext *context, GOptionGroup *group, gpointer data,
                              GError **error)
{
    const Baseline *baseline = data;
    return baseline->allowed_share < 0 || baseline->paths != NULL ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("--fail-above needs a --baseline"));
}

GOptionGroup *baseline_new_group(Baseline *baseline)
{
    const GOptionEntry entries[] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &baseline->paths,
         N_("Compare with this earlier run"), N_("INPUT")},
        {"fail-above", 0, 0, G_OPTION_ARG_CALLBACK, on_limit,
         N_("Exit with 3 if the run costs this much more"), N_("PERCENT")},
        {0},
    };
    baseline->allowed_share = -1;

    GOptionGroup *group = g_option_group_new(
        "baseline", _("Comparing runs:"), _("Show the options for comparing runs"), baseline, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_set_parse_hooks(group, NULL, check_options);
    g_option_group_add_entries(group, entries);
    return group;
}

gboolean baseline_load(Profile *profile, const char *const *paths, const Progress *progress,
                       GError **error)
{
    if (paths == NULL)
        return TRUE;

    profile->baseline = load_profile(paths, progress, error);
    if (profile->baseline == NULL) {
        g_prefix_error(error, _("the baseline: "));
        return FALSE;
    }

    for (guint i = 0; i < profile->baseline->warnings->len; i++) {
        const Warning *warning = profile_warning(profile->baseline, i);
        profile_warn(profile, warning->kind, _("the baseline: %s"), warning->text);
    }
    return TRUE;
}

gboolean baseline_check(const Baseline *baseline, const Analysis *analysis, GError **error)
{
    if (baseline->allowed_share < 0)
        return TRUE;

    /* A check that could not be made must not pass. */
    g_autofree char *summary = comparison_describe(analysis);
    if (analysis->comparison->obstacle != NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s", summary);

    g_autofree char *limit = unit_format(UNIT_SHARE, baseline->allowed_share);
    return !comparison_exceeds(analysis->comparison, baseline->allowed_share) ||
           vprof_fail(error, VPROF_ERROR_REGRESSION, _("the regression is larger than %s. %s"),
                      limit, summary);
}
