#include "analysis/findings.h"

#include "analysis/abbreviation.h"
#include "analysis/first_touch.h"
#include "analysis/flow.h"
#include "analysis/job.h"
#include "analysis/own_code.h"
#include "analysis/ranks.h"
#include "analysis/regions.h"
#include "analysis/span.h"
#include "analysis/trace/findings.h"
#include "analysis/verdict.h"
#include "model/order.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    MOST_HOT_SPOTS = 3,
    FEWEST_HITS_FOR_A_HOT_SPOT = 5,
    LONGEST_NAME = 80,
    MOST_IN_SUMMARY = 10,
    MOST_OF_A_KIND_IN_SUMMARY = 4,
};

/* The hottest routine is always named; others only from this share on. */
#define FURTHER_HOT_SPOT_SHARE 0.2

#define SHORTEST_JUDGED_SECONDS 0.5

/* A leak takes no time, but it can end the job. It ranks as if it cost this much. */
#define LEAK_AS_SHARE_OF_RUN 0.1

static void clear_finding(gpointer finding)
{
    g_free(((Finding *)finding)->text);
}

char *finding_short_name(const Analysis *analysis, FunctionId function)
{
    return abbreviate_to(code_function(analysis->code, function)->name, LONGEST_NAME);
}

/* Threads that run side by side share the time in which the job is busy. Some formats record no
 * elapsed time, and a trigger leaves part of it out. */
double finding_seconds_of_share(const Analysis *analysis, double share)
{
    double idle = analysis_is_traced(analysis) || !analysis_has_readings(analysis)
                      ? 0
                      : analysis->job->idle_seconds;
    double busy = fmax(analysis->to - analysis->from - idle, 0);
    if (analysis_unit(analysis) != UNIT_SECONDS)
        return share * busy;

    double measured = analysis_amount(analysis, analysis->costs->total);
    return share * (busy > 0 ? fmin(busy, measured) : measured);
}

static char *describe_site(const Analysis *analysis, const Site *site)
{
    g_autofree char *name = finding_short_name(analysis, site->function);
    if (site->file == NULL)
        return g_steal_pointer(&name);
    return g_strdup_printf(_("%s, at %s:%u"), name, text_base_name(site->file), site->line);
}

/* A file that could not be read has a warning of its own. */
static gboolean is_stripped_of_name(const Code *code, FunctionId id)
{
    const Function *function = code_function(code, id);
    const Module *module = code_module(code, function->module);
    return function->is_nameless && module->text.end > 0 && module->kind != MODULE_VDSO;
}

static char *describe_share(const Analysis *analysis, FunctionId function)
{
    Cost cost = analysis->flat->by_function[function].self;
    const Event *event = profile_event(analysis->profile, analysis->event);
    g_autofree char *name = finding_short_name(analysis, function);
    g_autofree char *share = unit_format(UNIT_SHARE, analysis_share(analysis, cost));
    g_autofree char *amount = unit_format(analysis_unit(analysis), analysis_amount(analysis, cost));

    if (event->is_traced)
        return g_strdup_printf(_("%s takes %s of the elapsed time (%s)."), name, share, amount);
    if (strcmp(event->name, CPU_TIME_EVENT_NAME) == 0)
        return g_strdup_printf(_("%s takes %s of the CPU time (%s)."), name, share, amount);
    /* Translators: "relax has 61.2% of the event PAPI_L2_DCM (3,100,000)." */
    return g_strdup_printf(_("%s has %s of the event %s (%s)."), name, share, event->name, amount);
}

static char *describe_hot_spot(const Analysis *analysis, FunctionId function, const Site *caller)
{
    const LineCost *line = flat_hottest_line(analysis->flat, function);
    g_autofree char *share = describe_share(analysis, function);
    GString *text = g_string_new(share);

    if (caller != NULL) {
        g_autofree char *place = describe_site(analysis, caller);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Most of that is on behalf of %s."), place);
    } else if (line != NULL) {
        g_autofree char *line_share = unit_format(UNIT_SHARE, analysis_share(analysis, line->self));
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Its hottest line is %s:%u, with %s."),
                               text_base_name(line->site.file), line->site.line, line_share);
    } else if (is_stripped_of_name(analysis->code, function)) {
        g_string_append_c(text, ' ');
        g_string_append(text,
                        _("Its file is stripped; with its debug package it would have a name."));
    }
    return g_string_free(text, FALSE);
}

/* Waits have findings of their own, and nothing in the program would mend our hooks. */
static gboolean is_the_programs(const Code *code, FunctionId function)
{
    const Module *module = code_module(code, code_function(code, function)->module);
    return module->kind != MODULE_COLLECTOR && !activity_is_wait(code, function);
}

static void add_hot_spots(const Analysis *analysis, GArray *findings)
{
    const GArray *functions = analysis->flat->functions;
    guint named = 0;

    for (guint i = 0; i < functions->len && named < MOST_HOT_SPOTS; i++) {
        FunctionId function = g_array_index(functions, FunctionId, i);
        Cost cost = analysis->flat->by_function[function].self;
        if ((cost.hits < FEWEST_HITS_FOR_A_HOT_SPOT && !analysis_is_traced(analysis)) ||
            cost.weight == 0 ||
            (named > 0 && analysis_share(analysis, cost) < FURTHER_HOT_SPOT_SHARE))
            return;
        if (!is_the_programs(analysis->code, function))
            continue;

        const Site *caller = own_code_main_caller(analysis->code, analysis->costs, function);
        const Site *line = caller != NULL && caller->file != NULL ? caller : NULL;
        const char *evidence = line != NULL || flat_hottest_line(analysis->flat, function) != NULL
                                   ? "source"
                                   : "routines";
        Finding finding = {"hotspot",
                           _("Hot spot"),
                           evidence,
                           describe_hot_spot(analysis, function, caller),
                           function,
                           NO_ID,
                           finding_seconds_of_share(analysis, analysis_share(analysis, cost)),
                           line != NULL ? *line : (Site){NO_ID}};
        g_array_append_val(findings, finding);
        named++;
    }
}

static char *describe_leak(const Analysis *analysis, const Process *process, const Growth *growth,
                           const Site *site)
{
    g_autofree char *rate = unit_format(UNIT_BYTES_PER_SECOND, growth->bytes_per_second);
    g_autofree char *peak =
        unit_format(UNIT_BYTES, filter_limits_time(analysis->filter)
                                    ? process_highest_between(process, METRIC_RESIDENT,
                                                              analysis->from, analysis->to)
                                    : process->peak_resident_bytes);

    GString *text = g_string_new(NULL);
    g_string_printf(text, _("%s seems to leak: it keeps growing by %s, and reached %s."),
                    process->label, rate, peak);
    if (site == NULL)
        return g_string_free(text, FALSE);

    g_autofree char *place = describe_site(analysis, site);
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("Most new memory is first touched in %s."), place);
    return g_string_free(text, FALSE);
}

static int compare_leaks(gconstpointer first, gconstpointer second, gpointer growth_rates)
{
    const double *rates = growth_rates;
    return ORDER_DESCENDING(rates[((const Finding *)first)->process],
                            rates[((const Finding *)second)->process]);
}

static void add_leaks(Analysis *analysis, GArray *findings)
{
    g_autoptr(GArray) leaks = g_array_new(FALSE, FALSE, sizeof(Finding));
    for (guint i = 0; i < analysis->processes->len; i++) {
        const Process *process = analysis_process(analysis, i);
        guint index = analysis_process_index(analysis, i);
        Growth growth;
        if (!growth_find(process, analysis->from - process->start, analysis->to - process->start,
                         &growth))
            continue;

        const Site *site = first_touch_find(analysis->profile, process, &growth);
        Finding finding = {"leak",
                           _("Leak"),
                           "memory",
                           describe_leak(analysis, process, &growth, site),
                           site != NULL ? site->function : NO_ID,
                           index};
        g_array_append_val(leaks, finding);
        analysis->growth_rates[index] = growth.bytes_per_second;
    }
    g_array_sort_with_data(leaks, compare_leaks, analysis->growth_rates);
    g_array_append_vals(findings, leaks->data, leaks->len);
}

/* That a job is CPU-bound goes without saying, and the hot spots say where. */
static void add_verdict(const Analysis *analysis, GArray *findings)
{
    Verdict verdict = verdict_of(analysis);
    if (verdict.bound == BOUND_BY_CPU || !analysis_has_readings(analysis) ||
        analysis->to - analysis->from < SHORTEST_JUDGED_SECONDS)
        return;

    Finding finding = {verdict_kind(&verdict),
                       verdict_title(&verdict),
                       "job",
                       verdict_describe(&verdict, analysis),
                       NO_ID,
                       NO_ID,
                       verdict.shares[verdict.bound] * (analysis->to - analysis->from)};
    g_array_append_val(findings, finding);
}

/* What was measured frames all the rest. */
static double weight_of(const Finding *finding, const Analysis *analysis)
{
    if (strcmp(finding->kind, "counts") == 0)
        return INFINITY;
    if (strcmp(finding->kind, "leak") == 0)
        return LEAK_AS_SHARE_OF_RUN * (analysis->to - analysis->from);
    return finding->seconds;
}

static int compare_findings(gconstpointer first, gconstpointer second, gpointer analysis)
{
    return ORDER_DESCENDING(weight_of(first, analysis), weight_of(second, analysis));
}

GArray *findings_collect(Analysis *analysis)
{
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(Finding));
    g_array_set_clear_func(findings, clear_finding);

    span_add_finding(analysis, findings);
    add_hot_spots(analysis, findings);
    trace_findings_add(analysis, findings);
    add_leaks(analysis, findings);
    add_verdict(analysis, findings);
    regions_add_findings(analysis, findings);
    ranks_add_finding(analysis, findings);
    flow_add_findings(analysis, findings);
    g_array_sort_with_data(findings, compare_findings, analysis);
    return findings;
}

static guint count_kind(const GPtrArray *findings, const char *kind)
{
    guint count = 0;
    for (guint i = 0; i < findings->len; i++)
        count += strcmp(((const Finding *)findings->pdata[i])->kind, kind) == 0;
    return count;
}

GPtrArray *findings_foremost(const Analysis *analysis)
{
    GPtrArray *foremost = g_ptr_array_new();
    for (guint i = 0; i < analysis->findings->len && foremost->len < MOST_IN_SUMMARY; i++) {
        const Finding *finding = analysis_finding(analysis, i);
        if (count_kind(foremost, finding->kind) < MOST_OF_A_KIND_IN_SUMMARY)
            g_ptr_array_add(foremost, (gpointer)finding);
    }
    return foremost;
}

char *findings_describe_rest(const Analysis *analysis, const GPtrArray *foremost)
{
    guint rest = analysis->findings->len - foremost->len;
    if (rest == 0)
        return NULL;
    return g_strdup_printf(ngettext("and %u more finding", "and %u more findings", rest), rest);
}
