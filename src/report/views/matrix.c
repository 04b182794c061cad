/* Who sends to whom, how much, and who waits for whom. */

#include "report/trace/display.h"

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    Chart *chart =
        matrix_new(analysis, scene_of(analysis, &options->scene), options->scene.measure);

    if (options->medium == MEDIUM_TERMINAL)
        document_add_facts(document, display_gather_facts(analysis->tally));
    document_add_chart(document, chart, display_height_of_rows(analysis->tally));
    document_add_table(document, pairs_table_new(analysis),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View matrix_view = {
    .name = "matrix",
    .has_chart_beside_table = TRUE,
    .group = DISPLAY_GROUP,
    .title = N_("Matrix"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
