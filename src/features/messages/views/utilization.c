/* How many processes are in each state over time, and how each one's time divides. */

#include "features/messages/views/display.h"

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    display_add_findings(document, query, "utilization");
    document_add_chart(document, utilization_new(query, trace_state_of(query, options)),
                       DISPLAY_CHART_HEIGHT);
    document_add_table(document, lanes_table_new(query),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View utilization_view = {
    .name = "utilization",
    .section = SECTION_MESSAGES,
    .title = N_("Utilization"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
};
