/* How many processes are in each state over time, and how each one's time divides. */

#include "report/trace/display.h"

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    display_add_findings(document, analysis, "utilization");
    document_add_chart(document, utilization_new(analysis, scene_of(analysis, &options->scene)),
                       DISPLAY_CHART_HEIGHT);
    document_add_table(document, lanes_table_new(analysis),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View utilization_view = {
    .name = "utilization",
    .group = DISPLAY_GROUP,
    .title = N_("Utilization"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
