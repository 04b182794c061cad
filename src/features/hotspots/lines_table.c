#include "features/hotspots/hotspots.h"

#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

static const LineCost *line_of(const Table *table, ItemId item)
{
    return &g_array_index(query_flat(table->query)->lines, LineCost, item);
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

static Cell line_number(const Table *table, ItemId item)
{
    return cell_number(line_of(table, item)->site.line);
}

static const Column fields[] = {
    {"file", NULL, CELL_TEXT, 0, source},
    {"line", NULL, CELL_IDENTIFIER, 0, line_number},
    {"function", NULL, CELL_TEXT, 0, cell_of_function_name},
    {"self", NULL, CELL_AMOUNT, 0, self},
    {0},
};

static guint32 line_of_stack(const Query *query, StackId stack, gconstpointer lines)
{
    const Site *site = code_stack_site(query->code, stack);
    gpointer item = NULL;
    return g_hash_table_lookup_extended((GHashTable *)lines, site, NULL, &item)
               ? GPOINTER_TO_UINT(item)
               : NO_ID;
}

static Spread *spread_lines(const Query *query)
{
    const GArray *lines = query_flat(query)->lines;
    g_autoptr(GHashTable) items = g_hash_table_new(site_hash, site_equal_keys);
    if (rank_group_count(query) < 2)
        return NULL;

    for (guint i = 0; i < lines->len; i++)
        g_hash_table_insert(items, &g_array_index(lines, LineCost, i).site, GUINT_TO_POINTER(i));

    return rank_costs_spread(query, &(ItemMap){lines->len, line_of_stack, items});
}

static const TableKind kind = {"lines", columns, function_of, .fields = fields};

Table *lines_list_new(const Query *query)
{
    return table_new(&kind, query, NULL, table_items_up_to(query_flat(query)->lines->len));
}

Table *lines_table_new(const Query *query)
{
    return table_new_over_ranks(
        &kind, query, NULL, table_items_up_to(query_flat(query)->lines->len), spread_lines(query));
}
