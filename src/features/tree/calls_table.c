#include "features/tree/calls_table.h"

#include "features/tree/call_graph.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

static const GraphEdge *edge_of(const Table *table, ItemId item)
{
    return call_graph_edge(table->source, item);
}

static FunctionId callee_of(const Table *table, ItemId item)
{
    return call_graph_node(table->source, edge_of(table, item)->callee)->function;
}

static Cell caller(const Table *table, ItemId item)
{
    FunctionId function = call_graph_node(table->source, edge_of(table, item)->caller)->function;
    return cell_text(code_function(table->query->code, function)->name);
}

static Cell total(const Table *table, ItemId item)
{
    return cell_amount(table, edge_of(table, item)->cost);
}

static Cell total_share(const Table *table, ItemId item)
{
    return cell_share(table, edge_of(table, item)->cost);
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_calls(table, (Cost){.hits = edge_of(table, item)->calls});
}

static const Column columns[] = {
    {"caller", N_("Caller"), CELL_TEXT, 0, caller},
    {"callee", N_("Callee"), CELL_TEXT, COLUMN_NAMES_ROW, cell_of_function_name},
    {"total", N_("Total"), CELL_AMOUNT, 0, total},
    {"total_share", N_("Total %"), CELL_SHARE, COLUMN_HAS_BAR, total_share},
    SPREAD_COLUMNS(CELL_AMOUNT),
    {"calls", N_("Calls"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, calls},
    {0},
};

Table *calls_table_new(const Query *query, double threshold)
{
    static const TableKind kind = {.name = "calls",
                                   .columns = columns,
                                   .function = callee_of,
                                   .free_source = (GDestroyNotify)call_graph_free};

    CallGraph *graph = call_graph_new(query, threshold, NO_ID);
    return table_new_over_ranks(
        &kind, query, graph, table_items_up_to(graph->edges->len),
        rank_costs_spread_totals(query, graph->edge_of_node, graph->edges->len));
}
