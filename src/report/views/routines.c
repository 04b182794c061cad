/* Time by routine: the pie and its table. */

#include "charts/pie.h"
#include "report/views.h"
#include "tables/routines_table.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 290,
    ROWS_ON_PAPER = 30,
};

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    document_add_chart(document, pie_new(analysis), CHART_HEIGHT);
    document_add_table(document, routines_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));
}

const View routines_view = {
    .name = "routines",
    .has_chart_beside_table = TRUE,
    .group = N_("Time"),
    .title = N_("Routines"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = analysis_has_samples,
    .compose = compose,
};
