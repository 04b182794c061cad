/* The share of the time in which exactly so many processes are busy. */

#include "analysis/trace/concurrency.h"
#include "report/trace/display.h"

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    g_autoptr(GArray) seconds = concurrency_measure(analysis->tally);

    document_add_chart(document,
                       concurrency_new(analysis, scene_of(analysis, &options->scene), seconds),
                       DISPLAY_CHART_HEIGHT);
    document_add_table(document, concurrency_table_new(analysis, seconds),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View concurrency_view = {
    .name = "concurrency",
    .group = DISPLAY_GROUP,
    .title = N_("Concurrency"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
