/* Each process's states or regions over time, and the time at each call site or in each region. */

#include "report/trace/display.h"

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    gboolean shows_regions = options->scene.shows_regions;
    Chart *chart = gantt_new(analysis, scene_of(analysis, &options->scene));
    gantt_show_regions(chart, shows_regions);

    display_add_findings(document, analysis, "gantt");
    document_add_chart(document, chart, display_height_of_rows(analysis->tally));
    document_add_table(document,
                       (shows_regions ? trace_regions_table_new : trace_calls_table_new)(analysis),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View gantt_view = {
    .name = "gantt",
    .group = DISPLAY_GROUP,
    .title = N_("Gantt"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
