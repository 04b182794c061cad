#include "tables/spread_columns.h"

#include "tables/cells.h"

#include <math.h>

Spread *spread_over_ranks(const Analysis *analysis, ItemMap map, ItemOfStack item_of,
                          gconstpointer data)
{
    if (rank_costs_count_ranks(analysis) < 2)
        return NULL;

    g_autofree guint32 *items = g_new(guint32, analysis->code->stacks->len + 1);
    for (StackId id = 0; id < analysis->code->stacks->len; id++)
        items[id] = cost_is_nothing(map.costs->by_stack[id]) ? NO_ID : item_of(analysis, id, data);

    map.item_of_stack = items;
    return rank_costs_spread(analysis, &map);
}

guint32 spread_function_of_stack(const Analysis *analysis, StackId stack, gconstpointer tree)
{
    return call_tree_node(tree, call_tree_node_of_stack(tree, stack))->function;
}

SpreadSource *spread_source_new(Spread *by_item)
{
    SpreadSource *source = g_new(SpreadSource, 1);
    source->by_item = by_item;
    return source;
}

void spread_source_free(gpointer source)
{
    g_free(((SpreadSource *)source)->by_item);
    g_free(source);
}

static Spread spread_of(const Table *table, ItemId item)
{
    const SpreadSource *source = table->source;
    return source->by_item != NULL ? source->by_item[item] : (Spread){NAN, NAN, NAN};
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
