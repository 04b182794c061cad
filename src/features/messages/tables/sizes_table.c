#include "features/messages/tables/tables.h"

#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const SizeClass *class_of(const Table *table, ItemId item)
{
    return &table_tally(table)->sizes[item];
}

static Cell limit(const Table *table, ItemId item)
{
    return cell_number(item + 1 < TALLY_SIZE_CLASSES ? size_class_limit(item) : NAN);
}

static Cell count(const Table *table, ItemId item)
{
    return cell_number((double)class_of(table, item)->received.count);
}

static Cell share(const Table *table, ItemId item)
{
    return cell_number(count(table, item).number / (double)table_tally(table)->received.count);
}

static Cell bytes(const Table *table, ItemId item)
{
    return cell_number(class_of(table, item)->received.bytes);
}

static Cell mean_duration(const Table *table, ItemId item)
{
    const SizeClass *sizes = class_of(table, item);
    return cell_number(
        sizes->matched_count > 0 ? sizes->flight_seconds / (double)sizes->matched_count : NAN);
}

static const Column columns[] = {
    {"size_up_to", N_("Size up to"), CELL_BYTES, 0, limit},
    {"count", N_("Messages"), CELL_COUNT, 0, count},
    {"share", N_("Messages %"), CELL_SHARE, COLUMN_HAS_BAR, share},
    {"bytes", N_("Data"), CELL_BYTES, 0, bytes},
    {"mean_duration", N_("Mean time in flight"), CELL_SECONDS, 0, mean_duration},
    {0},
};

Table *sizes_table_new(const Query *query)
{
    static const TableKind kind = {.name = "sizes", .columns = columns};
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));

    for (ItemId item = 0; item < TALLY_SIZE_CLASSES; item++) {
        if (query_tally(query)->sizes[item].received.count > 0)
            g_array_append_val(items, item);
    }
    return table_new(&kind, query, NULL, items);
}
