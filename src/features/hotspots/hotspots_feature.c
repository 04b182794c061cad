/* Where the cost is: by routine, by line and by address. */

#include "features/budget/budget.h"
#include "features/feature.h"
#include "features/hotspots/hotspots.h"
#include "features/overhead/overhead.h"
#include "query/job_account.h"
#include "query/own_code.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_HOT_SPOTS = 3,
    FEWEST_HITS_FOR_A_HOT_SPOT = 5,
};

/* The hottest routine is always named; others only from this share on. */
#define FURTHER_HOT_SPOT_SHARE 0.2

/* Samples that miss more of the CPU time cannot speak for all of it. */
#define TOLERATED_UNSAMPLED_SHARE 0.1

extern const View routines_view;
extern const View hits_view;
extern const Setting bucket_setting;

/* A file that could not be read has a warning of its own. */
static gboolean is_stripped_of_name(const Code *code, FunctionId id)
{
    const Function *function = code_function(code, id);
    const Module *module = code_module(code, function->module);
    return function->is_nameless && module->text.end > 0 && module->kind != MODULE_VDSO;
}

static char *describe_share_of_cpu_time(const Query *query, const char *name, Cost cost)
{
    double sampled = query_amount(query, query_total(query));
    double unsampled = query_budget(query)->unknown_on_cpu;
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    g_autofree char *amount = unit_format(UNIT_SECONDS, query_amount(query, cost));
    if (unsampled <= TOLERATED_UNSAMPLED_SHARE * (sampled + unsampled))
        return g_strdup_printf(_("%s takes %s of the CPU time (%s)."), name, share, amount);

    double all = query->filter->threads->len == 0 && query_has_readings(query)
                     ? fmax(job_program_seconds(query_job(query)), sampled)
                     : sampled + unsampled;
    g_autofree char *of_all = unit_format(UNIT_SHARE, query_amount(query, cost) / all);
    return g_strdup_printf(_("%s takes %s of the CPU time (%s), and %s of what was sampled."), name,
                           of_all, amount, share);
}

static char *describe_share(const Query *query, FunctionId function)
{
    Cost cost = query_flat(query)->by_function[function].self;
    const Metric *metric = query->metric;
    g_autofree char *name = finding_short_name(query, function);
    g_autofree char *share = unit_format(UNIT_SHARE, query_share(query, cost));
    g_autofree char *amount = unit_format(query_unit(query), query_amount(query, cost));

    if (metric_means(metric, MEANING_CALLS))
        return g_strdup_printf(_("%s takes %s of the elapsed time (%s)."), name, share, amount);
    if (metric_means(metric, MEANING_CPU))
        return describe_share_of_cpu_time(query, name, cost);
    if (metric_means(metric, MEANING_WALL))
        return g_strdup_printf(_("%s takes %s of all threads' wall time (%s)."), name, share,
                               amount);
    if (metric_means(metric, MEANING_BLOCKED))
        return g_strdup_printf(_("%s takes %s of all threads' blocked time (%s)."), name, share,
                               amount);
    /* Translators: "relax has 61.2% of the metric PAPI_L2_DCM (3,100,000)." */
    return g_strdup_printf(_("%s has %s of the event %s (%s)."), name, share, metric->name, amount);
}

static char *describe_hot_spot(const Query *query, FunctionId function, const Site *caller)
{
    const LineCost *line = flat_hottest_line(query_flat(query), function);
    g_autofree char *share = describe_share(query, function);
    GString *text = g_string_new(share);

    if (caller != NULL) {
        g_autofree char *place = finding_describe_site(query, caller);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Most of that is on behalf of %s."), place);
    } else if (line != NULL) {
        g_autofree char *line_share = unit_format(UNIT_SHARE, query_share(query, line->self));
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Its hottest line is %s:%u, with %s."),
                               text_base_name(line->site.file), line->site.line, line_share);
    } else if (is_stripped_of_name(query->code, function)) {
        g_string_append_c(text, ' ');
        g_string_append(text, _("It has no name because its file is stripped. Install that file's "
                                "debug package to see the name."));
    }
    return g_string_free(text, FALSE);
}

/* Waits have findings of their own, and nothing in the program would mend our hooks. */
static gboolean is_the_programs(const Query *query, FunctionId function)
{
    const Code *code = query->code;
    const Module *module = code_module(code, code_function(code, function)->module);
    gboolean is_wait_in_mpi = query_has_budget(query) && query_unit(query) == UNIT_SECONDS &&
                              code_site_category(code, &(Site){function}) == CATEGORY_MPI;
    return module->kind != MODULE_COLLECTOR && !activity_is_wait(code, function) && !is_wait_in_mpi;
}

static void add_hot_spots(const Query *query, GArray *findings)
{
    const GArray *functions = query_flat(query)->functions;
    guint named = 0;

    for (guint i = 0; i < functions->len && named < MOST_HOT_SPOTS; i++) {
        FunctionId function = g_array_index(functions, FunctionId, i);
        Cost cost = query_flat(query)->by_function[function].self;
        if ((cost.hits < FEWEST_HITS_FOR_A_HOT_SPOT && metric_is_sampled(query->metric)) ||
            cost.weight == 0 || (named > 0 && query_share(query, cost) < FURTHER_HOT_SPOT_SHARE))
            return;

        /* A parked thread has much elapsed time, and holds nothing up. And what the collector
         * costs is gone when the program runs by itself. */
        double harmless_share =
            budget_idle_share_of(query, function) + overhead_share_in(query, function);
        if (!is_the_programs(query, function) || 2 * harmless_share > query_share(query, cost))
            continue;

        const Site *caller = own_code_main_caller(query, function);
        const Site *line = caller != NULL && caller->file != NULL ? caller : NULL;
        const LineCost *hottest = flat_hottest_line(query_flat(query), function);
        if (line == NULL && hottest != NULL)
            line = &hottest->site;

        Finding finding = {"hotspot",
                           _("Hot spot"),
                           line != NULL ? "source" : "routines",
                           describe_hot_spot(query, function, caller),
                           function,
                           NO_ID,
                           .line = line != NULL ? *line : (Site){NO_ID}};
        budget_charge_finding(query, query_share(query, cost) - harmless_share, &finding);
        g_array_append_val(findings, finding);
        named++;
    }
}

const Feature hotspots_feature = {
    .views = (const View *const[]){&routines_view, &hits_view, NULL},
    .settings = (const Setting *const[]){&bucket_setting, NULL},
    .lists = (const ReportList[]){{"functions", routines_list_new}, {"lines", lines_list_new}, {0}},
    .find = add_hot_spots,
};
