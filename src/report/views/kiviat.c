/* Each process's load at the time cursor. */

#include "report/trace/display.h"

#include <math.h>

enum {
    CHART_HEIGHT = 380,
};

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    Scene *scene = scene_of(analysis, &options->scene);
    document_add_chart(document, kiviat_new(analysis, scene), CHART_HEIGHT);

    /* There the cursor moves, and a table does not follow it. */
    if (options->medium == MEDIUM_WINDOW) {
        document_add_table(document, loads_table_new(analysis, NAN, NAN), ALL_ROWS);
        return;
    }

    if (options->medium == MEDIUM_TERMINAL) {
        g_autofree char *length = unit_format(UNIT_SECONDS, scene_load_seconds(scene));
        g_autofree char *moment = scene_format_time(scene, scene->cursor);
        g_autofree char *note = g_strdup_printf(_("Load in the %s around %s"), length, moment);
        document_add_text(document, BLOCK_NOTE, note);
    }
    document_add_table(document,
                       loads_table_new(analysis, scene->cursor, scene_load_seconds(scene)),
                       view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View kiviat_view = {
    .name = "kiviat",
    .has_chart_beside_table = TRUE,
    .group = DISPLAY_GROUP,
    .title = N_("Kiviat"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = analysis_has_trace,
    .compose = compose,
};
