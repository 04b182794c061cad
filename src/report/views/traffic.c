/* The messages in flight over time, and how many there are of each size. */

#include "report/trace/display.h"

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    Chart *chart = traffic_new(analysis, scene_of(analysis, &options->scene),
                               display_measure_of_flights(options));

    display_add_findings(document, analysis, "traffic");
    document_add_chart(document, chart, DISPLAY_CHART_HEIGHT);
    document_add_table(document, sizes_table_new(analysis), ALL_ROWS);
}

const View traffic_view = {
    .name = "traffic",
    .group = DISPLAY_GROUP,
    .title = N_("Traffic"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
