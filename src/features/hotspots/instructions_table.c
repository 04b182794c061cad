#include "features/hotspots/instructions_table.h"

#include "model/order.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

static FunctionId function_of(const Table *table, ItemId item)
{
    return code_site(table->query->code, item, 0)->function;
}

static Cell address(const Table *table, ItemId item)
{
    return cell_number((double)code_frame(table->query->code, item)->address);
}

static Cell source(const Table *table, ItemId item)
{
    const Site *site = code_site(table->query->code, item, 0);
    return (Cell){site->file, site->line};
}

static Cell hits(const Table *table, ItemId item)
{
    return cell_number((double)query_costs(table->query)->by_frame[item].hits);
}

static Cell share(const Table *table, ItemId item)
{
    return cell_share(table, query_costs(table->query)->by_frame[item]);
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"line", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, source},
    {"module", N_("Module"), CELL_TEXT, COLUMN_IS_MINOR, cell_of_module_name},
    {"address", N_("Address"), CELL_ADDRESS, 0, address},
    {"hits", N_("Hits"), CELL_COUNT, 0, hits},
    {"share", N_("Share"), CELL_SHARE, COLUMN_HAS_BAR, share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {0},
};

static int compare_costs(gconstpointer first, gconstpointer second, gpointer data)
{
    const Query *query = data;
    FrameId a = *(const FrameId *)first;
    FrameId b = *(const FrameId *)second;
    const Cost *costs = query_costs(query)->by_frame;

    if (costs[a].weight != costs[b].weight)
        return ORDER_DESCENDING(costs[a].weight, costs[b].weight);
    return ORDER_ASCENDING(code_frame(query->code, a)->address,
                           code_frame(query->code, b)->address);
}

static guint32 frame_of_stack(const Query *query, StackId stack, gconstpointer unused)
{
    return code_stack(query->code, stack)->frame;
}

Table *instructions_table_new(const Query *query, ModuleId module)
{
    static const TableKind kind = {
        .name = "instructions", .columns = columns, .function = function_of};

    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));
    for (FrameId id = 0; id < query->code->frames->len; id++) {
        const Frame *frame = code_frame(query->code, id);
        if (!cost_is_nothing(query_costs(query)->by_frame[id]) && frame->kind == FRAME_NATIVE &&
            (module == NO_ID || frame->module == module))
            g_array_append_val(items, id);
    }
    g_array_sort_with_data(items, compare_costs, (gpointer)query);

    ItemMap map = {query->code->frames->len, frame_of_stack};
    return table_new_over_ranks(&kind, query, NULL, items, rank_costs_spread(query, &map));
}
