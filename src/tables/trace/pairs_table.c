#include "tables/trace/tables.h"

#include "tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const Pair *pair_of(const Table *table, ItemId item)
{
    return tally_pair(table_tally(table), item);
}

static Cell sender(const Table *table, ItemId item)
{
    return cell_number(pair_of(table, item)->from != NO_ADDRESS ? (double)pair_of(table, item)->from
                                                                : NAN);
}

static Cell receiver(const Table *table, ItemId item)
{
    return cell_number(pair_of(table, item)->to);
}

static Cell count(const Table *table, ItemId item)
{
    return cell_number((double)pair_of(table, item)->received.count);
}

static Cell bytes(const Table *table, ItemId item)
{
    return cell_number(pair_of(table, item)->received.bytes);
}

static Cell waiting(const Table *table, ItemId item)
{
    return cell_number(pair_of(table, item)->waiting);
}

static const Column columns[] = {
    {"from", N_("From"), CELL_IDENTIFIER, 0, sender},
    {"to", N_("To"), CELL_IDENTIFIER, 0, receiver},
    {"count", N_("Messages"), CELL_COUNT, 0, count},
    {"bytes", N_("Data"), CELL_BYTES, 0, bytes},
    {"waiting", N_("Waiting"), CELL_SECONDS, 0, waiting},
    {0},
};

Table *pairs_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.name = "pairs", .columns = columns};
    return table_new(&kind, analysis, NULL, table_items_up_to(analysis->tally->pairs->len));
}
