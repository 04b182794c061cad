#include "present/significance.h"

#include "model/error.h"

#include <glib/gi18n.h>

#define SHARE_COLUMN "self_share"

/* So that 30% and 20% reach a cut-off of 50%, however they are rounded. */
#define ROUNDING 1e-9

gboolean significance_is_set(const Significance *significance)
{
    return significance->threshold > 0 || significance->cutoff > 0;
}

static gboolean check_percentage(const char *option, double value, GError **error)
{
    return (value >= 0 && value <= 100) ||
           vprof_fail(error, VPROF_ERROR_USAGE, _("%s takes a percentage from 0 to 100"), option);
}

gboolean significance_check(const Significance *significance, GError **error)
{
    return check_percentage("--threshold", significance->threshold, error) &&
           check_percentage("--cutoff", significance->cutoff, error);
}

gboolean significance_keeps(const Significance *significance, double share, double share_before)
{
    return 100 * share + ROUNDING >= significance->threshold &&
           (significance->cutoff == 0 || 100 * share_before + ROUNDING < significance->cutoff);
}

static void shorten(const Significance *significance, Block *block, const Column *column)
{
    Table *table = block->table;
    double share_before = 0;
    guint kept = 0;

    for (; kept < table->all_items->len; kept++) {
        double share = column->cell(table, g_array_index(table->all_items, ItemId, kept)).number;
        if (!significance_keeps(significance, share, share_before))
            break;
        share_before += share;
    }
    g_array_set_size(table->all_items, kept);
    table_refresh(table);
    block->row_limit = ALL_ROWS;
}

void significance_apply(const Significance *significance, Document *document)
{
    for (guint i = 0; significance_is_set(significance) && i < document->blocks->len; i++) {
        Block *block = &g_array_index(document->blocks, Block, i);
        gboolean is_list = block->kind == BLOCK_TABLE && block->table->kind->depth == NULL;
        const Column *column = is_list ? table_find_column(block->table, SHARE_COLUMN) : NULL;
        if (column != NULL)
            shorten(significance, block, column);
    }
}
