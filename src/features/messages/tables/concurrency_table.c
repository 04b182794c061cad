#include "features/messages/tables/tables.h"

#include "present/tables/cells.h"

#include <glib/gi18n.h>

static double seconds_in(const Table *table, ItemId item, State state)
{
    return g_array_index((GArray *)table->source, StateSeconds, item).of[state];
}

static Cell share_in(const Table *table, ItemId item, State state)
{
    double elapsed = tally_elapsed(table_tally(table));
    return cell_number(elapsed > 0 ? seconds_in(table, item, state) / elapsed : 0);
}

static Cell count(const Table *table, ItemId item)
{
    return cell_number(item);
}

static Cell busy_seconds(const Table *table, ItemId item)
{
    return cell_number(seconds_in(table, item, STATE_BUSY));
}

static Cell busy(const Table *table, ItemId item)
{
    return share_in(table, item, STATE_BUSY);
}

static Cell overhead(const Table *table, ItemId item)
{
    return share_in(table, item, STATE_OVERHEAD);
}

static Cell idle(const Table *table, ItemId item)
{
    return share_in(table, item, STATE_IDLE);
}

static const Column columns[] = {
    {"processes", N_("Exactly so many"), CELL_COUNT, 0, count},
    {"busy_seconds", N_("Busy for"), CELL_SECONDS, 0, busy_seconds},
    {"busy_share", N_("Busy %"), CELL_SHARE, COLUMN_HAS_BAR, busy},
    {"overhead_share", N_("In overhead %"), CELL_SHARE, 0, overhead},
    {"idle_share", N_("Idle %"), CELL_SHARE, 0, idle},
    {0},
};

Table *concurrency_table_new(const Query *query, GArray *seconds)
{
    static const TableKind kind = {
        .name = "concurrency", .columns = columns, .free_source = (GDestroyNotify)g_array_unref};
    return table_new(&kind, query, g_array_ref(seconds), table_items_up_to(seconds->len));
}
