#include "features/calls/flow_table.h"

#include "features/calls/flow.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>
#include <math.h>

static const Flow *flow_of(const Table *table)
{
    return query_flow(table->query);
}

static const FunctionCost *cost_of(const Table *table, ItemId item)
{
    return &query_flat(flow_of(table)->query)->by_function[item];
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
    return cell_number(query_share(flow_of(table)->query, cost_of(table, item)->self));
}

static Cell running_share(const Table *table, ItemId item)
{
    Cost running = {.weight = cost_of(table, item)->running_weight};
    return cell_number(query_share(flow_of(table)->query, running));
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

static Cell is_estimated(const Table *table, ItemId item)
{
    return cell_number(flow_of(table)->is_estimated[item]);
}

static Cell exact_inline_factor(const Table *table, ItemId item)
{
    return cell_number(flow_inline_factor(flow_of(table), item));
}

static const Column fields[] = {
    {"name", NULL, CELL_TEXT, 0, cell_of_function_name},
    {"calls", NULL, CELL_COUNT, 0, calls},
    {"self", NULL, CELL_SECONDS, 0, self},
    {"total", NULL, CELL_SECONDS, 0, total},
    {"estimated", NULL, CELL_FLAG, 0, is_estimated},
    {"inline_factor", NULL, CELL_FACTOR, 0, exact_inline_factor},
    {0},
};

Table *flow_table_new(const Query *query)
{
    static const TableKind kind = {"flow", columns, function_of, .fields = fields};
    if (!query_has_calls(query))
        return NULL;

    const Query *of_calls = query_flow(query)->query;
    ItemMap map = {query->code->functions->len, spread_function_of_stack};
    return table_new_over_ranks(&kind, query, NULL, g_array_copy(query_flat(of_calls)->functions),
                                rank_costs_spread(of_calls, &map));
}
