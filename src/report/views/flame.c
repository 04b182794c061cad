/* The flame graph, with the table of routines to search it by. */

#include "charts/flame.h"
#include "report/views.h"
#include "tables/routines_table.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 400,
};

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    document_add_chart(document, flame_new(analysis, options->is_bottom_up), CHART_HEIGHT);

    if (options->medium == MEDIUM_TERMINAL)
        document_add_text(
            document, BLOCK_NOTE,
            _("This view is a picture: add --export flame.svg, or print --view tree."));
    if (options->medium == MEDIUM_WINDOW)
        document_add_table(document, routines_table_new(analysis), ALL_ROWS);
}

const View flame_view = {
    .name = "flame",
    .group = N_("Time"),
    .title = N_("Flame graph"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = analysis_has_samples,
    .compose = compose,
};
