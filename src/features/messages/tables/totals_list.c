/* The sums over the whole trace, as one row of the JSON. */

#include "features/messages/tables/tables.h"

#include "present/tables/cells.h"

static Cell from(const Table *table, ItemId item)
{
    return cell_number(table_tally(table)->from);
}

static Cell to(const Table *table, ItemId item)
{
    return cell_number(table_tally(table)->to);
}

static Cell busy(const Table *table, ItemId item)
{
    return cell_number(table_tally(table)->seconds.of[STATE_BUSY]);
}

static Cell overhead(const Table *table, ItemId item)
{
    return cell_number(table_tally(table)->seconds.of[STATE_OVERHEAD]);
}

static Cell idle(const Table *table, ItemId item)
{
    return cell_number(table_tally(table)->seconds.of[STATE_IDLE]);
}

static Cell records(const Table *table, ItemId item)
{
    return cell_number((double)table_tally(table)->trace->record_count);
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_number((double)table_tally(table)->calls);
}

static Cell messages(const Table *table, ItemId item)
{
    return cell_number((double)table_tally(table)->received.count);
}

static Cell bytes(const Table *table, ItemId item)
{
    return cell_number(table_tally(table)->received.bytes);
}

static Cell unmatched_sends(const Table *table, ItemId item)
{
    return cell_number((double)table_tally(table)->unmatched_sends);
}

static Cell unmatched_receives(const Table *table, ItemId item)
{
    return cell_number((double)table_tally(table)->unmatched_receives);
}

static Cell load_balance(const Table *table, ItemId item)
{
    return cell_number(tally_efficiency(table_tally(table)).load_balance);
}

static Cell communication(const Table *table, ItemId item)
{
    return cell_number(tally_efficiency(table_tally(table)).communication);
}

static const Column fields[] = {
    {"from", NULL, CELL_SECONDS, 0, from},
    {"to", NULL, CELL_SECONDS, 0, to},
    {"busy_seconds", NULL, CELL_SECONDS, 0, busy},
    {"overhead_seconds", NULL, CELL_SECONDS, 0, overhead},
    {"idle_seconds", NULL, CELL_SECONDS, 0, idle},
    {"records", NULL, CELL_COUNT, 0, records},
    {"calls", NULL, CELL_COUNT, 0, calls},
    {"messages", NULL, CELL_COUNT, 0, messages},
    {"bytes", NULL, CELL_BYTES, 0, bytes},
    {"unmatched_sends", NULL, CELL_COUNT, 0, unmatched_sends},
    {"unmatched_receives", NULL, CELL_COUNT, 0, unmatched_receives},
    {"load_balance", NULL, CELL_SHARE, 0, load_balance},
    {"communication_efficiency", NULL, CELL_SHARE, 0, communication},
    {0},
};

Table *totals_list_new(const Query *query)
{
    static const TableKind kind = {"trace", .fields = fields};
    return query_has_trace(query) ? table_new(&kind, query, NULL, table_items_up_to(1)) : NULL;
}
