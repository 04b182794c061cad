/* Each process's load at the time cursor. */

#include "features/messages/views/display.h"

#include <math.h>

enum {
    CHART_HEIGHT = 380,
};

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    TraceState *trace_state = trace_state_of(query, options);
    document_add_chart(document, kiviat_new(query, trace_state), CHART_HEIGHT);

    /* There the cursor moves, and a table does not follow it. */
    if (options->medium == MEDIUM_WINDOW) {
        document_add_table(document, loads_table_new(query, NAN, NAN), ALL_ROWS);
        return;
    }

    if (options->medium == MEDIUM_TERMINAL) {
        g_autofree char *length = unit_format(UNIT_SECONDS, trace_state_load_seconds(trace_state));
        g_autofree char *moment =
            playhead_format_time(&trace_state->playhead, trace_state->playhead.cursor);
        g_autofree char *note = g_strdup_printf(_("Load in the %s around %s"), length, moment);
        document_add_text(document, BLOCK_NOTE, note);
    }
    document_add_table(
        document,
        loads_table_new(query, trace_state->playhead.cursor, trace_state_load_seconds(trace_state)),
        view_row_limit(options, DISPLAY_ROWS_ON_PAPER));
}

const View kiviat_view = {
    .name = "kiviat",
    .has_chart_beside_table = TRUE,
    .section = SECTION_MESSAGES,
    .title = N_("Kiviat"),
    .without_data = DISPLAY_WITHOUT_DATA,
    .has_data = query_has_trace,
    .compose = compose,
};
