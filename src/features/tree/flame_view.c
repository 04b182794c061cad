/* The flame graph, with the table of routines to search it by. */

#include "features/hotspots/hotspots.h"
#include "features/tree/tree.h"
#include "features/tree/tree_settings.h"
#include "present/view.h"

#include <glib/gi18n.h>

enum {
    CHART_HEIGHT = 400,
};

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    document_add_chart(document, flame_new(query, options_is_on(options, &bottom_up_setting)),
                       CHART_HEIGHT);

    if (options->medium == MEDIUM_TERMINAL)
        document_add_text(
            document, BLOCK_NOTE,
            _("This view is a picture: add --export flame.svg, or print --view tree."));
    if (options->medium == MEDIUM_WINDOW)
        document_add_table(document, routines_table_new(query), ALL_ROWS);
}

static const Control controls[] = {
    {CONTROL_SWITCH, N_("_Inverted"),
     N_("Put the hot spots at the bottom, with their callers on top"), &bottom_up_setting},
    {0},
};

const View flame_view = {
    .name = "flame",
    .section = SECTION_TIME,
    .title = N_("Flame graph"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = query_has_samples,
    .compose = compose,
    .in_report = {.chart_height = CHART_HEIGHT, .is_only_for_browser = TRUE},
    .controls = controls,
};
