#include "tables/instructions_table.h"

#include "model/order.h"
#include "tables/cells.h"
#include "tables/spread_columns.h"

#include <glib/gi18n.h>

static FunctionId function_of(const Table *table, ItemId item)
{
    return code_site(table->analysis->code, item, 0)->function;
}

static Cell address(const Table *table, ItemId item)
{
    return cell_number((double)code_location(table->analysis->code, item)->address);
}

static Cell source(const Table *table, ItemId item)
{
    const Site *site = code_site(table->analysis->code, item, 0);
    return (Cell){site->file, site->line};
}

static Cell hits(const Table *table, ItemId item)
{
    return cell_number((double)table->analysis->costs->by_location[item].hits);
}

static Cell share(const Table *table, ItemId item)
{
    return cell_share(table, table->analysis->costs->by_location[item]);
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"line", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, source},
    {"module", N_("Module"), CELL_TEXT, 0, cell_of_module_name},
    {"address", N_("Address"), CELL_ADDRESS, 0, address},
    {"hits", N_("Hits"), CELL_COUNT, 0, hits},
    {"share", N_("Share"), CELL_SHARE, COLUMN_HAS_BAR, share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {0},
};

static int compare_costs(gconstpointer first, gconstpointer second, gpointer data)
{
    const Analysis *analysis = data;
    LocationId a = *(const LocationId *)first;
    LocationId b = *(const LocationId *)second;
    const Cost *costs = analysis->costs->by_location;

    if (costs[a].weight != costs[b].weight)
        return ORDER_DESCENDING(costs[a].weight, costs[b].weight);
    return ORDER_ASCENDING(code_location(analysis->code, a)->address,
                           code_location(analysis->code, b)->address);
}

static guint32 location_of_stack(const Analysis *analysis, StackId stack, gconstpointer unused)
{
    return code_stack(analysis->code, stack)->location;
}

Table *instructions_table_new(const Analysis *analysis)
{
    static const TableKind kind = {
        .name = "instructions", .columns = columns, .function = function_of};

    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));
    for (LocationId id = 0; id < analysis->code->locations->len; id++) {
        if (analysis->costs->by_location[id].hits > 0 &&
            code_marker_at(analysis->code, id) == MARKER_COUNT)
            g_array_append_val(items, id);
    }
    g_array_sort_with_data(items, compare_costs, (gpointer)analysis);

    ItemMap map = {analysis->code->locations->len, location_of_stack};
    return table_new_over_ranks(&kind, analysis, NULL, items, rank_costs_spread(analysis, &map));
}
