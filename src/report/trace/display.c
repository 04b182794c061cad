#include "report/trace/display.h"

#include "analysis/facts.h"
#include "analysis/findings.h"

enum {
    ROW_HEIGHT = 22,
    ROOM_AROUND_ROWS = 90,
    HIGHEST_CHART = 520,
};

void display_add_findings(Document *document, const Analysis *analysis, const char *view)
{
    for (guint i = 0; i < analysis->findings->len; i++) {
        if (strcmp(analysis_finding(analysis, i)->view, view) == 0)
            document_add_text(document, BLOCK_BULLET, analysis_finding(analysis, i)->text);
    }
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
