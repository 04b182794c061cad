#include "features/messages/views/display.h"

#include "features/messages/findings.h"
#include "present/facts.h"

enum {
    ROW_HEIGHT = 22,
    ROOM_AROUND_ROWS = 90,
    HIGHEST_CHART = 520,
};

static gboolean parse_measure(const char *option, const char *text, double *value, GError **error)
{
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        *value = measure;
        if (g_ascii_strcasecmp(text, measure_name(measure)) == 0)
            return TRUE;
    }
    return vprof_fail(error, VPROF_ERROR_USAGE, _("%s takes messages, bytes or waiting, not '%s'"),
                      option, text);
}

const Setting critical_path_setting = {"critical-path", N_("Show the critical path in spacetime"),
                                       .group = &messages_group};
const Setting regions_setting = {"user-regions", N_("Show regions in gantt, instead of states"),
                                 .group = &messages_group};
const Setting measure_setting = {
    "measure",        N_("Count messages, bytes or waiting in matrix, traffic and queues"),
    N_("WHAT"),       parse_measure,
    MEASURE_MESSAGES, &messages_group};

void display_add_findings(Document *document, const Query *query, const char *view)
{
    findings_add_to_document(document, findings_of(query, trace_findings_add), view);
}

GArray *display_gather_facts(const Tally *tally)
{
    GArray *facts = facts_new();
    g_autofree char *count = unit_format(UNIT_COUNT, (double)tally->received.count);
    g_autofree char *bytes = unit_format(UNIT_BYTES, tally->received.bytes);
    g_autofree char *sends = unit_format(UNIT_COUNT, (double)tally->unmatched_sends);
    g_autofree char *receives = unit_format(UNIT_COUNT, (double)tally->unmatched_receives);

    facts_add(facts, _("Time"), unit_format_time_range(tally->from, tally->to));
    if (tally->trace->record_count > 0)
        facts_add(facts, _("Records"), unit_format(UNIT_COUNT, (double)tally->trace->record_count));
    facts_add(facts, _("Calls"), unit_format(UNIT_COUNT, (double)tally->calls));
    facts_add(facts, _("Messages"), g_strdup_printf(_("%s received, with %s"), count, bytes));
    facts_add(facts, _("Unmatched"),
              tally->unmatched_sends + tally->unmatched_receives > 0
                  ? g_strdup_printf(_("%s of the sends, %s of the receives"), sends, receives)
                  : g_strdup(_("none")));
    return facts;
}

double display_height_of_rows(const Tally *tally)
{
    return CLAMP(ROOM_AROUND_ROWS + (double)tally->lanes->len * ROW_HEIGHT, DISPLAY_CHART_HEIGHT,
                 HIGHEST_CHART);
}

Measure display_measure_of_flights(const ViewOptions *options)
{
    return options_get(options, &measure_setting) == MEASURE_BYTES ? MEASURE_BYTES
                                                                   : MEASURE_MESSAGES;
}

void display_list_measures_of_flights(const ShownView *view, GArray *choices)
{
    choices_add(choices, g_strdup(measure_title(MEASURE_MESSAGES)), MEASURE_MESSAGES);
    choices_add(choices, g_strdup(measure_title(MEASURE_BYTES)), MEASURE_BYTES);
}

void display_list_measures(const ShownView *view, GArray *choices)
{
    display_list_measures_of_flights(view, choices);
    choices_add(choices, g_strdup(measure_title(MEASURE_WAITING)), MEASURE_WAITING);
}

double display_shown_measure_of_flights(const ShownView *view)
{
    return display_measure_of_flights(view->options);
}
