/* The share of the time in which exactly so many processes are busy. */

#include "features/messages/analysis/concurrency.h"
#include "features/messages/views/display.h"

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    g_autoptr(GArray) seconds = concurrency_measure(query_tally(query));

    document_add_chart(document, concurrency_new(query, trace_state_of(query, options), seconds),
                       DISPLAY_CHART_HEIGHT);
    document_add_table(document, concurrency_table_new(query, seconds),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View concurrency_view = {
    .name = "concurrency",
    .section = SECTION_MESSAGES,
    .title = N_("Concurrency"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
};
