/* The blocks that the program has bracketed by name, after PROCMON's. */

#include "features/blocks/blocks.h"
#include "features/blocks/blocks_table.h"
#include "features/feature.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 80,
};

static gboolean has_data(const Query *query)
{
    return query_blocks(query)->len > 0;
}

static void compose(Document *document, const Query *query, const ViewOptions *options)
{
    document_add_table(document, blocks_table_new(query), view_row_limit(options, ROWS_ON_PAPER));
}

static const View blocks_view = {
    .name = "blocks",
    .section = SECTION_TIME,
    .title = N_("Named blocks"),
    .without_data = N_("The program names no blocks. Put vmon_block_begin(\"NAME\") and "
                       "vmon_block_end(\"NAME\") around some, and link it with -lvmon."),
    .has_data = has_data,
    .compose = compose,
};

const Feature blocks_feature = {
    .views = (const View *const[]){&blocks_view, NULL},
    .lists = (const ReportList[]){{"blocks", blocks_table_new}, {0}},
};
