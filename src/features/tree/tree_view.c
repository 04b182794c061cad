/* The call tree, from the top down and from the bottom up. */

#include "features/tree/tree_settings.h"
#include "features/tree/tree_table.h"
#include "present/view.h"

#include <glib/gi18n.h>

enum {
    TOP_DOWN_ROWS_ON_PAPER = 120,
    BOTTOM_UP_ROWS_ON_PAPER = 60,
};

#define OPEN_SHARE_ON_TERMINAL 0.005
#define TOP_DOWN_OPEN_SHARE_ON_PAPER 0.05
#define BOTTOM_UP_OPEN_SHARE_ON_PAPER 0.1

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    TreeDirection direction =
        options_is_on(options, &bottom_up_setting) ? TREE_BOTTOM_UP : TREE_TOP_DOWN;
    if (options->medium != MEDIUM_PAPER) {
        Table *table = options->medium == MEDIUM_WINDOW
                           ? tree_table_new_focused(query, direction)
                           : tree_table_new(query, direction, OPEN_SHARE_ON_TERMINAL);
        document_add_table(document, table, ALL_ROWS);
        return;
    }

    if (direction == TREE_TOP_DOWN) {
        document_add_text(document, BLOCK_HEADING, _("Top down"));
        document_add_table(document,
                           tree_table_new(query, TREE_TOP_DOWN, TOP_DOWN_OPEN_SHARE_ON_PAPER),
                           TOP_DOWN_ROWS_ON_PAPER);
    }
    document_add_text(document, BLOCK_HEADING, _("Bottom up"));
    document_add_table(document,
                       tree_table_new(query, TREE_BOTTOM_UP, BOTTOM_UP_OPEN_SHARE_ON_PAPER),
                       BOTTOM_UP_ROWS_ON_PAPER);
}

static const Control controls[] = {
    {CONTROL_PAIR, N_("_Bottom Up"), .setting = &bottom_up_setting,
     .label_when_off = N_("_Top Down")},
    {0},
};

const View tree_view = {
    .name = "tree",
    .section = SECTION_TIME,
    .title = N_("Call tree"),
    .without_data = VIEW_WITHOUT_SAMPLES,
    .has_data = query_has_samples,
    .compose = compose,
    .in_report = {.rows = TOP_DOWN_ROWS_ON_PAPER, .is_only_for_browser = TRUE},
    .controls = controls,
    .first_selected = tree_table_hottest,
};
