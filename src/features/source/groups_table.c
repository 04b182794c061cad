#include "features/source/groups_table.h"

#include "features/hotspots/hotspots.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

static const Group *group_of(const Table *table, ItemId item)
{
    return &g_array_index((const GArray *)table->source, Group, item);
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return group_of(table, item)->hottest;
}

static Cell file(const Table *table, ItemId item)
{
    const char *path = group_of(table, item)->file;
    return cell_text(path != NULL ? path : _("(no source file)"));
}

static Cell self(const Table *table, ItemId item)
{
    return cell_amount(table, group_of(table, item)->self);
}

static Cell self_share(const Table *table, ItemId item)
{
    return cell_share(table, group_of(table, item)->self);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, group_of(table, item)->total);
}

static const Column file_columns[] = {
    {"file", N_("File"), CELL_TEXT, COLUMN_NAMES_ROW, file},
    {"self", N_("Self"), CELL_AMOUNT, 0, self},
    {"self_share", N_("Self %"), CELL_SHARE, COLUMN_HAS_BAR, self_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"routine", N_("Hottest routine"), CELL_TEXT, 0, cell_of_function_name},
    {"module", N_("Module"), CELL_TEXT, 0, cell_of_module_name},
    {0},
};

static const Column module_columns[] = {
    {"module", N_("Module"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_module_name},
    {"self", N_("Self"), CELL_AMOUNT, 0, self},
    {"self_share", N_("Self %"), CELL_SHARE, COLUMN_HAS_BAR, self_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"total_share", N_("Total %"), CELL_SHARE, 0, total_share},
    {"routine", N_("Hottest routine"), CELL_TEXT, 0, cell_of_function_name},
    {0},
};

Table *groups_table_new(const Query *query, GroupKind grouping)
{
    static const TableKind by_file = {"source-files", file_columns, function_of,
                                      .free_source = (GDestroyNotify)g_array_unref};
    static const TableKind by_module = {"modules", module_columns, function_of,
                                        .free_source = (GDestroyNotify)g_array_unref};

    if (grouping == GROUP_ROUTINE)
        return routines_table_new(query);
    if (grouping == GROUP_LINE)
        return lines_table_new(query);

    GArray *groups = groups_new(query, grouping);
    return table_new_over_ranks(grouping == GROUP_FILE ? &by_file : &by_module, query, groups,
                                table_items_up_to(groups->len),
                                groups_spread(query, grouping, groups));
}
