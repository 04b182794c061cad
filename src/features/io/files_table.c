#include "features/io/files_table.h"

#include "features/io/files.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean is_remainder(const Table *table, ItemId item)
{
    return item == query_files(table->query)->uses->len;
}

static const FileUse *use_of(const Table *table, ItemId item)
{
    const Files *files = query_files(table->query);
    return is_remainder(table, item) ? &files->remainder : files_use(files, item);
}

static Cell path(const Table *table, ItemId item)
{
    return cell_text(is_remainder(table, item) ? _("<not attributed>") : use_of(table, item)->path);
}

static Cell mode(const Table *table, ItemId item)
{
    return cell_text(file_access_name(use_of(table, item)->access));
}

static Cell largest_size(const Table *table, ItemId item)
{
    gboolean has_size = !is_remainder(table, item) && !file_use_is_stream(use_of(table, item));
    return cell_number(has_size ? use_of(table, item)->largest_size : NAN);
}

static Cell bytes_read(const Table *table, ItemId item)
{
    return cell_number(use_of(table, item)->reading.bytes);
}

static Cell bytes_written(const Table *table, ItemId item)
{
    return cell_number(use_of(table, item)->writing.bytes);
}

static Cell calls(const Table *table, ItemId item)
{
    return cell_number(use_of(table, item)->reading.calls + use_of(table, item)->writing.calls);
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number(is_remainder(table, item) ? NAN : file_use_seconds(use_of(table, item)));
}

static Cell rate(const Table *table, ItemId item)
{
    const FileUse *use = use_of(table, item);
    return cell_number(file_use_seconds(use) > 0 ? file_use_bytes(use) / file_use_seconds(use)
                                                 : NAN);
}

static const Column columns[] = {
    {"path", N_("File"), CELL_TEXT, COLUMN_NAMES_ROW, path},
    {"mode", N_("Mode"), CELL_WORD, 0, mode},
    {"largest_size", N_("Size"), CELL_BYTES, 0, largest_size},
    {"bytes_read", N_("Read"), CELL_BYTES, 0, bytes_read},
    {"bytes_written", N_("Written"), CELL_BYTES, 0, bytes_written},
    {"calls", N_("Calls"), CELL_COUNT, 0, calls},
    {"seconds", N_("Time"), CELL_SECONDS, 0, seconds},
    SPREAD_COLUMNS(CELL_SECONDS),
    {"rate", N_("Rate"), CELL_BYTES_PER_SECOND, 0, rate},
    {0},
};

static Cell size_unless_stream(const Table *table, ItemId item)
{
    return cell_number_if(!file_use_is_stream(use_of(table, item)),
                          use_of(table, item)->largest_size);
}

static Cell read_calls(const Table *table, ItemId item)
{
    return cell_number(use_of(table, item)->reading.calls);
}

static Cell write_calls(const Table *table, ItemId item)
{
    return cell_number(use_of(table, item)->writing.calls);
}

static const Column fields[] = {
    {"path", NULL, CELL_TEXT, 0, path},
    {"mode", NULL, CELL_WORD, 0, mode},
    {"largest_size", NULL, CELL_BYTES, 0, size_unless_stream},
    {"bytes_read", NULL, CELL_BYTES, 0, bytes_read},
    {"bytes_written", NULL, CELL_BYTES, 0, bytes_written},
    {"read_calls", NULL, CELL_COUNT, 0, read_calls},
    {"write_calls", NULL, CELL_COUNT, 0, write_calls},
    {"seconds", NULL, CELL_SECONDS, 0, seconds},
    {0},
};

static void add_process(Spreader *spreader, const Query *query, guint position, gconstpointer rows)
{
    GHashTable *uses = query_process(query, position)->files;
    GHashTableIter iterator;
    gpointer use = NULL;
    if (uses == NULL)
        return;

    g_hash_table_iter_init(&iterator, uses);
    while (g_hash_table_iter_next(&iterator, NULL, &use))
        spreader_add(spreader, id_map_get(rows, GPOINTER_TO_SIZE(((FileUse *)use)->path)),
                     file_use_seconds(use));
}

/* With one more, for the remainder. */
static Spread *spread_seconds(const Query *query)
{
    const Files *files = query_files(query);
    g_autoptr(IdMap) rows = id_map_new();
    for (guint i = 0; i < files->uses->len; i++)
        id_map_set(rows, GPOINTER_TO_SIZE(files_use(files, i)->path), i);

    Spread *spreads = spread_processes(query, files->uses->len + 1, add_process, rows);
    if (spreads != NULL)
        spreads[files->uses->len] = SPREAD_NONE;
    return spreads;
}

static const TableKind kind = {"files", columns, .fields = fields};

Table *files_list_new(const Query *query)
{
    return table_new(&kind, query, NULL, table_items_up_to(query_files(query)->uses->len));
}

Table *files_table_new(const Query *query)
{
    const Files *files = query_files(query);
    guint count = files->uses->len + (file_use_bytes(&files->remainder) > 0 ? 1 : 0);
    return table_new_over_ranks(&kind, query, NULL, table_items_up_to(count),
                                spread_seconds(query));
}
