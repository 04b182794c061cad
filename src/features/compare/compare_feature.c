/* A run against its baseline, and the check that CI makes of that. */

#include "features/compare/changes_table.h"
#include "features/compare/comparison.h"
#include "features/feature.h"

#include <math.h>

extern const View compare_view;

static gboolean parse_limit(const char *option, const char *text, double *share, GError **error)
{
    g_autofree char *number = g_strdelimit(g_strstrip(g_strdup(text)), ",", '.');
    char *end = NULL;
    double percent = g_ascii_strtod(number, &end);
    *share = percent / 100;

    return (end != number && (*g_strchug(end) == '\0' || strcmp(end, "%") == 0) && percent >= 0 &&
            isfinite(percent)) ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("%s takes a percentage such as 10, not '%s'"),
                      option, text);
}

static const Setting limit_setting = {"fail-above",
                                      N_("Exit with 3 if the run costs this much more"),
                                      N_("PERCENT"),
                                      parse_limit,
                                      .group = &comparing_group,
                                      .needs_baseline = TRUE};

static gboolean verify(const Query *query, const ViewOptions *options, GError **error)
{
    if (!options_has(options, &limit_setting))
        return TRUE;

    /* A check that could not be made must not pass. */
    const Comparison *comparison = query_comparison(query);
    g_autofree char *summary = comparison_describe(query);
    if (comparison->obstacle != NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT, "%s", summary);

    double allowed_share = options_get(options, &limit_setting);
    g_autofree char *limit = unit_format(UNIT_SHARE, allowed_share);
    return !comparison_exceeds(comparison, allowed_share) ||
           vprof_fail(error, VPROF_ERROR_REGRESSION, _("the regression is larger than %s. %s"),
                      limit, summary);
}

const Feature compare_feature = {
    .views = (const View *const[]){&compare_view, NULL},
    .settings = (const Setting *const[]){&limit_setting, NULL},
    .lists = (const ReportList[]){{"changes", changes_list_new}, {0}},
    .verify = verify,
};
