#include "features/messages/tables/tables.h"

#include "present/tables/cells.h"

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

static Cell any_sender(const Table *table, ItemId item)
{
    return cell_number(pair_of(table, item)->from);
}

static const Column fields[] = {
    {"from", NULL, CELL_IDENTIFIER, 0, any_sender},
    {"to", NULL, CELL_IDENTIFIER, 0, receiver},
    {"count", NULL, CELL_COUNT, 0, count},
    {"bytes", NULL, CELL_BYTES, 0, bytes},
    {0},
};

static const TableKind kind = {"pairs", columns, .fields = fields};

Table *pairs_list_new(const Query *query)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));
    for (ItemId item = 0; item < query_tally(query)->pairs->len; item++) {
        if (tally_pair(query_tally(query), item)->received.count > 0)
            g_array_append_val(items, item);
    }
    return table_new(&kind, query, NULL, items);
}

Table *pairs_table_new(const Query *query)
{
    return table_new(&kind, query, NULL, table_items_up_to(query_tally(query)->pairs->len));
}
