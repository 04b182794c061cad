/* This run against its baseline: what has changed for the user, a differential flame graph, and the
 * change of each routine. */

#include "features/compare/causes.h"
#include "features/compare/changes_table.h"
#include "features/compare/compare.h"
#include "features/compare/comparison.h"
#include "features/compare/totals.h"
#include "features/tree/tree.h"
#include "present/view.h"

#include <glib/gi18n.h>
#include <math.h>

enum {
    CHART_HEIGHT = 400,
    ROWS_ON_PAPER = 40,
    CHART_HEIGHT_IN_REPORT = 200,
    ROWS_IN_REPORT = 8,
};

#define FAINTEST_CHANGE 0.3

static gboolean has_data(const Query *query)
{
    return query->profile->baseline != NULL;
}

static Colour colour_of_change(const Query *query, const Theme *theme, NodeId node)
{
    const Change *change = &query_comparison(query)->by_node[node];
    double difference = change_difference(change);
    if (!change_is_real(change))
        return colour_blend(theme->other, theme->background, 0.45);

    double strength = fabs(difference) / fmax(change->before, change->after);
    return colour_blend(theme->background,
                        theme_series(theme, difference > 0 ? COLOUR_SLOWER : COLOUR_FASTER),
                        FAINTEST_CHANGE + (1 - FAINTEST_CHANGE) * strength);
}

static void read_out_change(const Query *query, NodeId node, Readout *readout)
{
    const Change *change = &query_comparison(query)->by_node[node];
    readout_add(readout, _("In the baseline"), unit_format(query_unit(query), change->before));
    readout_add(readout, _("Change"), change_describe(change, query_unit(query)));
    readout_add(readout, _("Verdict"), g_strdup(_(change_verdict(change, query_unit(query)))));
}

static const FlameColouring *colouring_for(Unit unit)
{
    static const FlameColouring by_speed = {
        colour_of_change, read_out_change,
        N_("; red is slower than the baseline, blue faster, grey noise")};
    static const FlameColouring by_size = {
        colour_of_change, read_out_change,
        N_("; red is larger than in the baseline, blue smaller, grey noise")};

    return unit == UNIT_BYTES ? &by_size : &by_speed;
}

static void add_sentence(GString *text, const char *sentence)
{
    if (sentence != NULL)
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", sentence);
}

static void add_change(GString *text, const Change *change, const char *title, Unit unit)
{
    g_autofree char *sentence = change_tell(change, title, unit);
    add_sentence(text, sentence);
    if (!change_is_real(change))
        add_sentence(text, _("That is within the noise."));
}

/* NULL if it is not recorded. */
static char *describe_elapsed_time(const Query *query)
{
    const Totals *totals = query_totals(query);
    if (!change_is_recorded(&totals->elapsed))
        return NULL;

    GString *text = g_string_new(NULL);
    if (totals->was_busy) {
        g_autofree char *measured = change_tell(&totals->elapsed, _("elapsed time"), UNIT_SECONDS);
        add_sentence(text, measured);
        add_sentence(text, _("But threads had to wait for a CPU."));
        g_autofree char *estimated = totals_tell_free_cpus(query);
        add_sentence(text, estimated);
        if (!totals->has_range && !change_is_real(&totals->with_free_cpus))
            add_sentence(text, _("That is within the noise."));
    } else {
        add_change(text, &totals->elapsed, _("elapsed time"), UNIT_SECONDS);
    }

    if (change_is_real(&totals->with_free_cpus) && change_difference(&totals->with_free_cpus) > 0) {
        g_autofree char *cause = cause_of_elapsed_time(query);
        add_sentence(text, cause);
    }
    return g_string_free(text, FALSE);
}

/* How the query's metric has changed, and in which routine most. */
static char *describe_metric(const Query *query)
{
    const Comparison *comparison = query_comparison(query);
    if (comparison->obstacle != NULL)
        return g_strdup_printf(_("The routines cannot be compared: %s."), comparison->obstacle);

    GString *text = g_string_new(NULL);
    const char *title = metric_counts_calls(query->metric) ? _("time in traced calls")
                                                           : metric_title(query->metric);
    add_change(text, &comparison->whole, title, query_unit(query));
    g_autofree char *cause = cause_of_change(query);
    add_sentence(text, cause != NULL ? cause : _("No routine has changed by more than the noise."));
    return g_string_free(text, FALSE);
}

/* A run that ended early would otherwise look faster. */
static char *describe_failure(const Query *query)
{
    const Profile *baseline = query->profile->baseline;
    g_autofree char *before = profile_describe_failure(baseline, baseline);
    if (before != NULL)
        return g_strdup_printf(_("The baseline has failed, or is incomplete: %s."), before);

    g_autofree char *after = profile_describe_failure(query->profile, baseline);
    return after != NULL ? g_strdup_printf(_("This run has failed, or is incomplete: %s."), after)
                         : NULL;
}

static char *headline(const Query *query)
{
    char *text = describe_failure(query);
    if (text == NULL)
        text = describe_elapsed_time(query);
    return text != NULL ? text : describe_metric(query);
}

static void add_bullet(Document *document, char *text)
{
    if (text != NULL)
        document_add_text(document, BLOCK_BULLET, text);
    g_free(text);
}

static void add_facts(Document *document, const char *heading, GArray *facts)
{
    if (facts->len == 0) {
        g_array_unref(facts);
        return;
    }
    document_add_text(document, BLOCK_HEADING, heading);
    document_add_facts(document, facts);
}

static void add_details(Document *document, const Query *query, double chart_height, guint rows)
{
    add_facts(document, _("The run"), totals_list_facts(query));
    add_facts(document, _("Time budget, summed over threads"), totals_list_budget_facts(query));
    if (query_comparison(query)->obstacle != NULL)
        return;

    document_add_text(document, BLOCK_HEADING, _("Routines"));
    document_add_chart(document, flame_new_coloured(query, colouring_for(query_unit(query))),
                       chart_height);
    document_add_table(document, changes_table_new(query), rows);

    const Comparison *comparison = query_comparison(query);
    guint count = comparison->routines->len;
    if (count > 0 && comparison_routine(comparison, count - 1)->is_negligible)
        document_add_text(document, BLOCK_NOTE,
                          _("Small routines whose change is only noise are left out."));
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    add_bullet(document, describe_failure(query));
    add_bullet(document, describe_elapsed_time(query));
    add_bullet(document, describe_metric(query));
    add_details(document, query, CHART_HEIGHT, view_row_limit(options, ROWS_ON_PAPER));
}

static void compose_for_report(Document *document, const Query *query, const ViewOptions *options)
{
    add_details(document, query, options->is_for_browser ? CHART_HEIGHT : CHART_HEIGHT_IN_REPORT,
                ROWS_IN_REPORT);
}

const View compare_view = {
    .name = "compare",
    .section = SECTION_COMPARE,
    .title = N_("Compare"),
    .without_data = N_("There is no baseline to compare with. Give one with --baseline OLD, or in "
                       "the window with Compare."),
    .has_data = has_data,
    .compose = compose,
    .in_report = {.compose = compose_for_report},
    .headline = headline,
    .headline_title = N_("Change"),
};
