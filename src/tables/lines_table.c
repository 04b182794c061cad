#include "tables/lines_table.h"

#include "tables/cells.h"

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
    {0},
};

Table *lines_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.columns = columns, .function = function_of};
    return table_new(&kind, analysis, NULL, table_items_up_to(analysis->flat->lines->len));
}
