/* The messages that wait at each receiver, over time. */

#include "features/messages/views/display.h"

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    g_autoptr(GPtrArray) lengths = pending_by_receiver(query_tally(query), MEASURE_MESSAGES);
    Chart *chart = queues_new(query, trace_state_of(query, options), lengths);
    queues_set_measure(chart, display_measure_of_flights(options));

    document_add_chart(document, chart, display_height_of_rows(query_tally(query)));
    document_add_table(document, queues_table_new(query, lengths),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

static void set_measure(ShownView *view, double measure)
{
    queues_set_measure(view->chart, (Measure)measure);
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Measure"), NULL, &measure_setting, set_measure,
     display_list_measures_of_flights, .value = display_shown_measure_of_flights},
    {0},
};

const View queues_view = {
    .name = "queues",
    .section = SECTION_MESSAGES,
    .title = N_("Queues"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
    .controls = controls,
};
