/* A line for each process and an arrow for each message, and the list of the messages. */

#include "analysis/facts.h"
#include "analysis/trace/critical_path.h"
#include "report/trace/display.h"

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
                  stage_format_part(seconds[longest], tally_elapsed(tally)));
        seconds[longest] = 0;
    }
    document_add_text(document, BLOCK_HEADING, _("On the critical path"));
    document_add_facts(document, facts);
}

static const Column *find_column(const Table *table, const char *key)
{
    const Column *column = table->kind->columns;
    while (strcmp(column->key, key) != 0)
        column++;
    return column;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    const Tally *tally = analysis->tally;
    Chart *chart = spacetime_new(analysis, scene_of(analysis, &options->scene));
    Table *table = messages_table_new(analysis, MOST_LISTED);
    spacetime_show_critical_path(chart, options->scene.shows_critical_path);

    if (options->medium != MEDIUM_WINDOW)
        document_add_facts(document, display_gather_facts(tally));
    display_add_findings(document, analysis, "spacetime");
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

    if (options->scene.shows_critical_path && options->medium != MEDIUM_WINDOW)
        add_critical_path(document, tally);
    if (options->medium == MEDIUM_PAPER) {
        document_add_text(document, BLOCK_HEADING, _("Longest waits"));
        table_sort(table, find_column(table, "waited"), TRUE);
    }
    document_add_table(document, table, view_row_limit(options, MESSAGES_ON_PAPER));
}

const View spacetime_view = {
    .name = "spacetime",
    .group = DISPLAY_GROUP,
    .title = N_("Space-Time"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
