#include "tables/spread_columns.h"

#include "tables/cells.h"

guint32 spread_function_of_stack(const Analysis *analysis, StackId stack, gconstpointer tree)
{
    return call_tree_function_of_stack(tree, stack);
}

Spread *spread_sparse_rows(const Analysis *analysis, const ItemMap *map)
{
    Spread *spreads = rank_costs_spread(analysis, map);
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
