#include "features/source/neighbours_table.h"

#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

static const Neighbour *neighbour_of(const Table *table, ItemId item)
{
    return &g_array_index((const GArray *)table->source, Neighbour, item);
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return neighbour_of(table, item)->function;
}

static Cell total(const Table *table, ItemId item)
{
    return cell_amount(table, neighbour_of(table, item)->cost);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, neighbour_of(table, item)->cost);
}

static const Column caller_columns[] = {
    {"caller", N_("Called by"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, COLUMN_HAS_BAR, total_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {0},
};

static const Column callee_columns[] = {
    {"callee", N_("Callees"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, COLUMN_HAS_BAR, total_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {0},
};

Table *neighbours_table_new(const Query *query, FunctionId function, NeighbourKind kind)
{
    static const TableKind kinds[] = {
        [NEIGHBOURS_CALLERS] = {"callers", caller_columns, function_of,
                                .free_source = (GDestroyNotify)g_array_unref},
        [NEIGHBOURS_CALLEES] = {"callees", callee_columns, function_of,
                                .free_source = (GDestroyNotify)g_array_unref},
    };

    GArray *neighbours = neighbours_of(query, function, kind);
    return table_new_over_ranks(&kinds[kind], query, neighbours, table_items_up_to(neighbours->len),
                                neighbours_spread(query, function, kind, neighbours));
}
