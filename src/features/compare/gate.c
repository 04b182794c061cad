#include "features/compare/gate.h"

#include "features/compare/causes.h"
#include "features/compare/compare.h"
#include "features/compare/comparison.h"
#include "features/compare/totals.h"
#include "model/error.h"

#include <glib/gi18n.h>

typedef enum {
    CHECK_CPU,
    CHECK_ELAPSED,
    CHECK_MEMORY,
    CHECK_COUNT,
} CheckKind;

static const char *const check_names[CHECK_COUNT] = {"cpu", "elapsed", "memory"};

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

/* The value has a bit for each check. */
static gboolean parse_checks(const char *option, const char *text, double *value, GError **error)
{
    g_auto(GStrv) names = g_strsplit_set(text, ",; \t\r\n", -1);
    guint checks = 0;
    gboolean are_known = TRUE;

    for (char **name = names; *name != NULL; name++) {
        CheckKind kind = 0;
        while (kind < CHECK_COUNT && g_ascii_strcasecmp(*name, check_names[kind]) != 0)
            kind++;
        checks |= kind < CHECK_COUNT ? 1U << kind : 0;
        are_known &= kind < CHECK_COUNT || **name == '\0';
    }

    *value = checks;
    return (are_known && checks != 0) ||
           vprof_fail(error, VPROF_ERROR_USAGE,
                      _("%s takes cpu, elapsed or memory, or several with commas, not '%s'"),
                      option, text);
}

const Setting gate_limit_setting = {"fail-above",
                                    N_("Exit with status 3 if the run costs this much more"),
                                    N_("PERCENT"),
                                    parse_limit,
                                    .group = &comparing_group,
                                    .needs_baseline = TRUE};

const Setting gate_checks_setting = {"fail-on",
                                     N_("Check cpu, elapsed or memory (default: cpu,elapsed)"),
                                     N_("LIST"),
                                     parse_checks,
                                     1U << CHECK_CPU | 1U << CHECK_ELAPSED,
                                     &comparing_group,
                                     .needs_baseline = TRUE,
                                     .needs = &gate_limit_setting};

typedef struct {
    const char *title;
    Change change;
    Unit unit;
    char *(*find_cause)(const Query *query);
    char *(*tell)(const Query *query); /* NULL for the usual sentence. */
} Check;

/* With --event, it is that event's. */
static Check check_cost(const Query *query)
{
    const Totals *totals = query_totals(query);
    Check check = {_("CPU time"), totals->cpu, UNIT_SECONDS, cause_of_cost};

    if (query->metric != NULL && !metric_means(query->metric, MEANING_CPU)) {
        check.title = metric_title(query->metric);
        check.change = query_comparison(query)->whole;
        check.unit = query_unit(query);
    } else if (totals->was_busy && totals->spinning.before + totals->spinning.after > 0) {
        /* Threads spin for as long as the one that they wait for has no CPU. */
        check.title = _("CPU time outside MPI and OpenMP's runtime");
        check.change.before -= totals->spinning.before;
        check.change.after -= totals->spinning.after;
    }
    return check;
}

static Check make_check(const Query *query, CheckKind kind)
{
    const Totals *totals = query_totals(query);
    if (kind == CHECK_CPU)
        return check_cost(query);
    if (kind == CHECK_MEMORY)
        return (Check){_("peak memory"), totals->memory, UNIT_BYTES, cause_of_memory};
    return (Check){_("elapsed time"), totals->with_free_cpus, UNIT_SECONDS, cause_of_elapsed_time,
                   totals_tell_free_cpus};
}

static void add_failure(GString *text, const Query *query, const Check *check)
{
    g_autofree char *sentence = check->tell != NULL
                                    ? check->tell(query)
                                    : change_tell(&check->change, check->title, check->unit);
    g_autofree char *cause = check->find_cause(query);
    g_string_append_printf(text, "\n  %s%s%s", sentence, cause != NULL ? " " : "",
                           cause != NULL ? cause : "");
}

static gboolean check_runs_are_whole(const Profile *profile, GError **error)
{
    g_autofree char *before = profile_describe_failure(profile->baseline, profile->baseline);
    if (before != NULL)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("the baseline has failed, or is incomplete: %s"), before);

    g_autofree char *after = profile_describe_failure(profile, profile->baseline);
    return after == NULL || vprof_fail(error, VPROF_ERROR_REGRESSION,
                                       _("the run has failed, or is incomplete: %s"), after);
}

gboolean gate_verify(const Query *query, const ViewOptions *options, GError **error)
{
    if (!options_has(options, &gate_limit_setting))
        return TRUE;
    if (!check_runs_are_whole(query->profile, error))
        return FALSE;

    /* A check that could not be made must not pass. */
    guint wanted = (guint)options_get(options, &gate_checks_setting);
    const char *obstacle = query_comparison(query)->obstacle;
    if (obstacle != NULL && (wanted & 1U << CHECK_CPU || query_totals(query)->baseline == NULL))
        return vprof_fail(error, VPROF_ERROR_INPUT, _("The runs cannot be compared: %s."),
                          obstacle);

    double allowed_share = options_get(options, &gate_limit_setting);
    g_autoptr(GString) failures = g_string_new(NULL);
    for (CheckKind kind = 0; kind < CHECK_COUNT; kind++) {
        if ((wanted & 1U << kind) == 0)
            continue;

        /* Other profilers' files have no elapsed time, which is no fault unless it is asked for. */
        Check check = make_check(query, kind);
        if (!change_is_recorded(&check.change) && options_has(options, &gate_checks_setting))
            return vprof_fail(error, VPROF_ERROR_INPUT,
                              _("The runs cannot be compared: the %s is not recorded in both."),
                              check.title);
        if (change_exceeds(&check.change, allowed_share))
            add_failure(failures, query, &check);
    }

    g_autofree char *limit = unit_format(UNIT_SHARE, allowed_share);
    return failures->len == 0 ||
           vprof_fail(error, VPROF_ERROR_REGRESSION, _("the regression is larger than %s.%s"),
                      limit, failures->str);
}
