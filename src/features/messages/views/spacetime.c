/* A line for each process and an arrow for each message, and the list of the messages. */

#include "features/messages/analysis/critical_path.h"
#include "features/messages/views/display.h"
#include "present/facts.h"

enum {
    MOST_LISTED = 100000,
    MESSAGES_ON_PAPER = 10,
    MOST_LANES_ON_PATH = 8,
};

static void add_critical_path(Document *document, const Tally *tally)
{
    g_autoptr(GArray) path = critical_path_find(tally);
    g_autofree double *seconds = critical_path_seconds_by_lane(tally, path);
    GArray *facts = facts_new();

    while (facts->len < MOST_LANES_ON_PATH) {
        LaneId longest = 0;
        for (LaneId id = 0; id < tally->trace->lanes->len; id++)
            longest = seconds[id] > seconds[longest] ? id : longest;
        if (seconds[longest] <= 0)
            break;

        facts_add(facts, trace_lane(tally->trace, longest)->label,
                  trace_chart_format_part(seconds[longest], tally_elapsed(tally)));
        seconds[longest] = 0;
    }
    document_add_text(document, BLOCK_HEADING, _("On the critical path"));
    document_add_facts(document, facts);
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    const Tally *tally = query_tally(query);
    Chart *chart = spacetime_new(query, trace_state_of(query, options));
    Table *table = messages_table_new(query, MOST_LISTED);
    spacetime_show_critical_path(chart, options_is_on(options, &critical_path_setting));

    if (options->medium != MEDIUM_WINDOW)
        document_add_facts(document, display_gather_facts(tally));
    display_add_findings(document, query, "spacetime");
    if (table->items->len == MOST_LISTED) {
        g_autofree char *most = unit_format(UNIT_COUNT, MOST_LISTED);
        g_autofree char *note = g_strdup_printf(
            ngettext("The table has the first %s message; filter by time for later ones.",
                     "The table has the first %s messages; filter by time for later ones.",
                     MOST_LISTED),
            most);
        document_add_text(document, BLOCK_BULLET, note);
    }
    document_add_chart(document, chart, display_height_of_rows(tally));

    if (options_is_on(options, &critical_path_setting) && options->medium != MEDIUM_WINDOW)
        add_critical_path(document, tally);
    if (options->medium == MEDIUM_PAPER) {
        document_add_text(document, BLOCK_HEADING, _("Longest waits"));
        table_sort(table, table_find_column(table, "waited"), TRUE);
    }
    document_add_table(document, table, view_row_limit(options, MESSAGES_ON_PAPER));
}

static void show_path(ShownView *view, double shows)
{
    spacetime_show_critical_path(view->chart, shows != 0);
}

static const Control controls[] = {
    {CONTROL_SWITCH, N_("_Critical Path"), N_("The work that decided when the run ended"),
     &critical_path_setting, show_path},
    {0},
};

const View spacetime_view = {
    .name = "spacetime",
    .section = SECTION_MESSAGES,
    .title = N_("Space-Time"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
    .controls = controls,
};
