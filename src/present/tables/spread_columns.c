#include "present/tables/spread_columns.h"

#include "present/tables/cells.h"

guint32 spread_function_of_stack(const Query *query, StackId stack, gconstpointer unused)
{
    return code_stack_site(query->code, stack)->function;
}

Spread *spread_sparse_rows(const Query *query, const ItemMap *map)
{
    Spread *spreads = rank_costs_spread(query, map);
    for (guint i = 0; spreads != NULL && i < map->item_count; i++) {
        if (spreads[i].most == 0)
            spreads[i] = SPREAD_NONE;
    }
    return spreads;
}

static Spread spread_of(const Table *table, ItemId item)
{
    return table->spreads != NULL ? table->spreads[item] : SPREAD_NONE;
}

Cell spread_mean(const Table *table, ItemId item)
{
    return cell_number(spread_of(table, item).mean);
}

Cell spread_least(const Table *table, ItemId item)
{
    return cell_number(spread_of(table, item).least);
}

Cell spread_most(const Table *table, ItemId item)
{
    return cell_number(spread_of(table, item).most);
}
