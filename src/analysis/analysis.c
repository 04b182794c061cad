#include "analysis/analysis.h"

#include "analysis/blocks.h"
#include "analysis/comparison.h"
#include "analysis/files.h"
#include "analysis/findings.h"
#include "analysis/flow.h"
#include "analysis/job.h"
#include "analysis/outliers.h"
#include "analysis/ranks.h"
#include "analysis/regions.h"
#include "analysis/span.h"
#include "analysis/trace/tally.h"
#include "analysis/within.h"
#include "model/error.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean choose_event(const Profile *profile, const char *name, EventId *event,
                             GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    *event = NO_ID;

    for (EventId id = 0; id < profile->events->len; id++) {
        if (name == NULL || g_ascii_strcasecmp(name, profile_event(profile, id)->name) == 0) {
            *event = id;
            return TRUE;
        }
        g_string_append_printf(known, id > 0 ? ", %s" : "%s", profile_event(profile, id)->name);
    }
    if (name != NULL && g_ascii_strcasecmp(name, TRACED_EVENT_NAME) == 0)
        return vprof_fail(error, VPROF_ERROR_INPUT,
                          _("the run has no traced calls; compile the program with "
                            "-finstrument-functions, and record it again"));
    return name == NULL ||
           vprof_fail(error, VPROF_ERROR_INPUT, _("the run has no event %s; its events are: %s"),
                      name, known->len > 0 ? known->str : _("none"));
}

static GArray *choose_processes(const Profile *profile, const Filter *filter, GError **error)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < profile->processes->len; i++) {
        if (filter_keeps_process(filter, profile_process(profile, i)))
            g_array_append_val(kept, i);
    }
    if (kept->len > 0 && filter->from <= profile->duration)
        return g_steal_pointer(&kept);

    g_autofree char *description = filter_describe(filter);
    vprof_fail(error, VPROF_ERROR_INPUT, _("nothing in the run matches the filter (%s)"),
               description != NULL ? description : "");
    return NULL;
}

Analysis *analysis_new(const Profile *profile, const Filter *wanted, GError **error)
{
    g_autoptr(Filter) filter = filter_copy(wanted);
    EventId event = NO_ID;
    if (!choose_event(profile, filter->event, &event, error) ||
        !within_resolve(filter, profile->code, error))
        return NULL;

    GArray *processes = choose_processes(profile, filter, error);
    if (processes == NULL)
        return NULL;

    Analysis *analysis = g_new0(Analysis, 1);
    analysis->profile = profile;
    analysis->code = profile->code;
    analysis->filter = filter_copy(filter);
    analysis->event = event;
    analysis->processes = processes;
    analysis->from = fmax(filter->from, profile->watched_from);
    analysis->to = fmax(fmin(filter->to, profile->duration), analysis->from);

    for (ColourIndex colour = 0; colour < COLOUR_COUNT; colour++)
        analysis->colours_by_position[colour] = colour;

    analysis->activities = activities_by_stack(profile->code);
    analysis->costs = costs_new(profile, filter, event);
    analysis->top_down = call_tree_new_top_down(profile->code, analysis->costs);
    analysis->flat = flat_new(profile->code, analysis->costs, analysis->top_down);
    analysis->flow = flow_new(analysis);
    analysis->blocks = blocks_sum(analysis);
    analysis->regions = regions_sum(analysis);
    analysis->span = span_new(analysis);
    analysis->ranks = ranks_new(analysis);
    analysis->files = files_new(analysis);
    analysis->job = job_new(analysis);
    analysis->tally = tally_new(analysis);
    analysis->growth_rates = g_new0(double, profile->processes->len);
    analysis->findings = findings_collect(analysis);
    analysis->process_colours = outliers_colour_processes(analysis);
    if (profile->baseline != NULL)
        analysis->comparison = comparison_new(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    g_clear_pointer(&analysis->comparison, comparison_free);
    g_free(analysis->process_colours);
    g_array_unref(analysis->findings);
    g_free(analysis->growth_rates);
    tally_free(analysis->tally);
    job_free(analysis->job);
    files_free(analysis->files);
    g_clear_pointer(&analysis->ranks, ranks_free);
    g_clear_pointer(&analysis->span, span_free);
    g_array_unref(analysis->regions);
    g_array_unref(analysis->blocks);
    g_clear_pointer(&analysis->flow, flow_free);
    flat_free(analysis->flat);
    call_tree_free(analysis->top_down);
    costs_free(analysis->costs);
    g_free(analysis->activities);
    g_array_unref(analysis->processes);
    filter_free(analysis->filter);
    g_free(analysis);
}

gboolean analysis_has_samples(const Analysis *analysis)
{
    return !cost_is_nothing(analysis->costs->total);
}

gboolean analysis_has_addresses(const Analysis *analysis)
{
    return analysis_has_samples(analysis) && !analysis_is_traced(analysis);
}

guint analysis_most_readings(const Analysis *analysis)
{
    guint most = 0;
    for (guint i = 0; i < analysis->processes->len; i++)
        most = MAX(most, analysis_process(analysis, i)->readings->len);
    return most;
}

gboolean analysis_has_readings(const Analysis *analysis)
{
    return analysis_most_readings(analysis) > 0;
}

gboolean analysis_has_curves(const Analysis *analysis)
{
    /* Two from vmon mean a very short run, and not a lack of settings. */
    return analysis_most_readings(analysis) > (analysis->event != NO_ID ? 1 : 2);
}

Unit analysis_unit(const Analysis *analysis)
{
    if (analysis->event == NO_ID)
        return UNIT_SECONDS;
    return profile_event(analysis->profile, analysis->event)->unit;
}

double analysis_amount(const Analysis *analysis, Cost cost)
{
    if (analysis->event == NO_ID)
        return 0;
    return (double)cost.weight / profile_event(analysis->profile, analysis->event)->steps_per_unit;
}

double analysis_share(const Analysis *analysis, Cost cost)
{
    guint64 total = analysis->costs->total.weight;
    return total > 0 ? (double)cost.weight / (double)total : 0;
}

char *analysis_describe_cost(const Analysis *analysis, Cost cost)
{
    g_autofree char *amount = unit_format(analysis_unit(analysis), analysis_amount(analysis, cost));
    g_autofree char *share = unit_format(UNIT_SHARE, analysis_share(analysis, cost));
    return g_strdup_printf("%s (%s)", amount, share);
}

ColourIndex analysis_function_colour(const Analysis *analysis, FunctionId function)
{
    /* A thinner slice of a pie could not be seen. */
    static const double smallest_coloured_share = 0.005;

    const FunctionCost *cost = &analysis->flat->by_function[function];
    if (cost->position >= COLOUR_COUNT ||
        analysis_share(analysis, cost->self) < smallest_coloured_share)
        return COLOUR_OTHER;
    return activity_is_wait(analysis->code, function)
               ? COLOUR_WAITING
               : analysis->colours_by_position[cost->position];
}
