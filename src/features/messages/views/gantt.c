/* Each process's states or regions over time, and the time at each call site or in each region. */

#include "features/messages/views/display.h"

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    gboolean shows_regions = options_is_on(options, &regions_setting);
    Chart *chart = gantt_new(query, trace_state_of(query, options));
    gantt_show_regions(chart, shows_regions);

    display_add_findings(document, query, "gantt");
    document_add_chart(document, chart, display_height_of_rows(query_tally(query)));
    document_add_table(document,
                       (shows_regions ? trace_regions_table_new : trace_calls_table_new)(query),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

static void show_regions(ShownView *view, double shows)
{
    view->chart->selected = NO_ID;
    gantt_show_regions(view->chart, shows != 0);
    view->new_table = (shows != 0 ? trace_regions_table_new : trace_calls_table_new)(view->query);
}

static const Control controls[] = {
    {CONTROL_SWITCH, N_("Re_gions"),
     N_("Colour the busy time by the program's regions or routines"), &regions_setting,
     show_regions},
    {0},
};

const View gantt_view = {
    .name = "gantt",
    .section = SECTION_MESSAGES,
    .title = N_("Gantt"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
    .in_report = {.chart_height = 190, .rows = 5},
    .controls = controls,
};
