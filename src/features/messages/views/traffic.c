/* The messages in flight over time, and how many there are of each size. */

#include "features/messages/views/display.h"

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    Chart *chart =
        traffic_new(query, trace_state_of(query, options), display_measure_of_flights(options));

    display_add_findings(document, query, "traffic");
    document_add_chart(document, chart, DISPLAY_CHART_HEIGHT);
    document_add_table(document, sizes_table_new(query), ALL_ROWS);
}

static void set_measure(ShownView *view, double measure)
{
    traffic_set_measure(view->chart, (Measure)measure);
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Measure"), NULL, &measure_setting, set_measure,
     display_list_measures_of_flights, .value = display_shown_measure_of_flights},
    {0},
};

const View traffic_view = {
    .name = "traffic",
    .section = SECTION_MESSAGES,
    .title = N_("Traffic"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
    .controls = controls,
};
