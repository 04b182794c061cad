#include "tables/routines_table.h"

#include "tables/cells.h"

#include <glib/gi18n.h>

static const FunctionCost *cost_of(const Table *table, ItemId item)
{
    return &table->analysis->flat->by_function[item];
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return item;
}

static Cell self(const Table *table, ItemId item)
{
    return cell_amount(table, cost_of(table, item)->self);
}

static Cell self_share(const Table *table, ItemId item)
{
    return cell_share(table, cost_of(table, item)->self);
}

static Cell running_share(const Table *table, ItemId item)
{
    return cell_share(table, (Cost){.weight = cost_of(table, item)->running_weight});
}

static Cell total(const Table *table, ItemId item)
{
    return cell_amount(table, cost_of(table, item)->total);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, cost_of(table, item)->total);
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"self", N_("Self"), CELL_AMOUNT, 0, self},
    {"self_share", N_("Self %"), CELL_SHARE, 0, self_share},
    {"running_share", N_("Running %"), CELL_SHARE, 0, running_share},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"module", N_("Module"), CELL_TEXT, 0, cell_of_module_name},
    {0},
};

Table *routines_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.columns = columns, .function = function_of};
    return table_new(&kind, analysis, NULL, g_array_copy(analysis->flat->functions));
}
