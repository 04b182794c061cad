#include "tables/flow_table.h"

#include "analysis/flow.h"
#include "tables/cells.h"
#include "tables/spread_columns.h"

#include <glib/gi18n.h>
#include <math.h>

static const Flow *flow_of(const Table *table)
{
    return table->analysis->flow;
}

static const FunctionCost *cost_of(const Table *table, ItemId item)
{
    return &flow_of(table)->flat->by_function[item];
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return item;
}

static Cell self(const Table *table, ItemId item)
{
    return cell_number(flow_seconds(cost_of(table, item)->self));
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_number(flow_calls(flow_of(table), item));
}

static Cell average(const Table *table, ItemId item)
{
    double count = flow_calls(flow_of(table), item);
    return cell_number(count > 0 ? flow_seconds(cost_of(table, item)->self) / count : NAN);
}

static Cell self_share(const Table *table, ItemId item)
{
    return cell_number(flow_share(flow_of(table), cost_of(table, item)->self));
}

static Cell running_share(const Table *table, ItemId item)
{
    Cost running = {.weight = cost_of(table, item)->running_weight};
    return cell_number(flow_share(flow_of(table), running));
}

static Cell total(const Table *table, ItemId item)
{
    return cell_number(flow_seconds(cost_of(table, item)->total));
}

static Cell inline_factor(const Table *table, ItemId item)
{
    /* Its further digits would only say how very far from 1 it is. */
    return cell_number(round(100 * flow_inline_factor(flow_of(table), item)) / 100);
}

static Cell note(const Table *table, ItemId item)
{
    return cell_text(flow_of(table)->is_estimated[item] ? _("estimated") : NULL);
}

static const Column columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"self", N_("Elapsed"), CELL_SECONDS, 0, self},
    {"calls", N_("Calls"), CELL_COUNT, 0, calls},
    {"average", N_("Per call"), CELL_SECONDS, 0, average},
    {"self_share", N_("Elapsed %"), CELL_SHARE, COLUMN_HAS_BAR, self_share},
    SPREAD_COLUMNS(CELL_SECONDS),
    {"running_share", N_("Running %"), CELL_SHARE, 0, running_share},
    {"total", N_("With callees"), CELL_SECONDS, 0, total},
    {"inline_factor", N_("In-line factor"), CELL_FACTOR, 0, inline_factor},
    {"note", N_("Time is"), CELL_WORD, COLUMN_HIDES_IF_EMPTY, note},
    {0},
};

Table *flow_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.name = "flow", .columns = columns, .function = function_of};
    const Flow *flow = analysis->flow;

    ItemMap map = {analysis->code->functions->len, spread_function_of_stack, flow->tree,
                   .traced_costs = flow->costs};
    return table_new_over_ranks(&kind, analysis, NULL, g_array_copy(flow->flat->functions),
                                rank_costs_spread(analysis, &map));
}
