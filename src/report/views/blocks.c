/* The blocks that the program has bracketed by name, after PROCMON's. */

#include "report/views.h"
#include "tables/blocks_table.h"

#include <glib/gi18n.h>

enum {
    ROWS_ON_PAPER = 80,
};

static gboolean has_data(const Analysis *analysis)
{
    return analysis->blocks->len > 0;
}

static void compose(Document *document, const Analysis *analysis, const ViewOptions *options)
{
    document_add_table(document, blocks_table_new(analysis),
                       view_row_limit(options, ROWS_ON_PAPER));
}

const View blocks_view = {
    .name = "blocks",
    .group = N_("Time"),
    .title = N_("Named blocks"),
    .without_data = N_("The program names no blocks. Put vmon_block_begin(\"NAME\") and "
                       "vmon_block_end(\"NAME\") around some, and link it with -lvmon."),
    .has_data = has_data,
    .compose = compose,
};
