/* The messages that wait at each receiver, over time. */

#include "report/trace/display.h"

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    g_autoptr(GPtrArray) lengths = pending_by_receiver(analysis->tally, MEASURE_MESSAGES);
    Chart *chart = queues_new(analysis, scene_of(analysis, &options->scene), lengths);
    queues_set_measure(chart, display_measure_of_flights(options));

    document_add_chart(document, chart, display_height_of_rows(analysis->tally));
    document_add_table(document, queues_table_new(analysis, lengths),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View queues_view = {
    .name = "queues",
    .group = DISPLAY_GROUP,
    .title = N_("Queues"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
