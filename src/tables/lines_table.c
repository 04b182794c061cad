#include "tables/lines_table.h"

#include "tables/cells.h"
#include "tables/spread_columns.h"

#include <glib/gi18n.h>

static const LineCost *line_of(const Table *table, ItemId item)
{
    return &g_array_index(table->analysis->flat->lines, LineCost, item);
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return line_of(table, item)->site.function;
}

static Cell source(const Table *table, ItemId item)
{
    return (Cell){line_of(table, item)->site.file, line_of(table, item)->site.line};
}

static Cell self(const Table *table, ItemId item)
{
    return cell_amount(table, line_of(table, item)->self);
}

static Cell self_share(const Table *table, ItemId item)
{
    return cell_share(table, line_of(table, item)->self);
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"line", N_("Line"), CELL_SOURCE, 0, source},
    {"self", N_("Self"), CELL_AMOUNT, 0, self},
    {"self_share", N_("Self %"), CELL_SHARE, COLUMN_HAS_BAR, self_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {0},
};

static guint hash_site(gconstpointer data)
{
    const Site *site = data;
    return site->function * 31 + site->line;
}

static gboolean equal_sites(gconstpointer first, gconstpointer second)
{
    return site_equals(first, second);
}

static guint32 line_of_stack(const Analysis *analysis, StackId stack, gconstpointer lines)
{
    const Site *site = code_site(analysis->code, code_stack(analysis->code, stack)->location, 0);
    gpointer item = NULL;
    return g_hash_table_lookup_extended((GHashTable *)lines, site, NULL, &item)
               ? GPOINTER_TO_UINT(item)
               : NO_ID;
}

static Spread *spread_lines(const Analysis *analysis)
{
    const GArray *lines = analysis->flat->lines;
    g_autoptr(GHashTable) items = g_hash_table_new(hash_site, equal_sites);
    for (guint i = 0; i < lines->len && analysis->ranks != NULL; i++)
        g_hash_table_insert(items, &g_array_index(lines, LineCost, i).site, GUINT_TO_POINTER(i));

    return rank_costs_spread(analysis, &(ItemMap){lines->len, line_of_stack, items});
}

Table *lines_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.name = "lines", .columns = columns, .function = function_of};
    return table_new_over_ranks(&kind, analysis, NULL,
                                table_items_up_to(analysis->flat->lines->len),
                                spread_lines(analysis));
}
