/* Who sends to whom, how much, and who waits for whom. */

#include "features/messages/views/display.h"

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    Chart *chart = matrix_new(query, trace_state_of(query, options),
                              (Measure)options_get(options, &measure_setting));

    if (options->medium == MEDIUM_TERMINAL)
        document_add_facts(document, display_gather_facts(query_tally(query)));
    document_add_chart(document, chart, display_height_of_rows(query_tally(query)));
    document_add_table(document, pairs_table_new(query),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

static void set_measure(ShownView *view, double measure)
{
    matrix_set_measure(view->chart, (Measure)measure);
}

static const Control controls[] = {
    {CONTROL_CHOICE, N_("_Measure"), NULL, &measure_setting, set_measure, display_list_measures},
    {0},
};

const View matrix_view = {
    .name = "matrix",
    .has_chart_beside_table = TRUE,
    .section = SECTION_MESSAGES,
    .title = N_("Matrix"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
    .controls = controls,
};
