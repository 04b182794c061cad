#include "features/blocks/blocks_table.h"

#include "features/blocks/blocks.h"
#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>

static const BlockTally *block_of(const Table *table, ItemId item)
{
    return &g_array_index(query_blocks(table->query), BlockTally, item);
}

static Cell name(const Table *table, ItemId item)
{
    return cell_text(block_of(table, item)->name);
}

static Cell count(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->count);
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->seconds);
}

static Cell average(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->seconds / block_of(table, item)->count);
}

static Cell longest(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->longest_seconds);
}

static Cell cpu_seconds(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->cpu_seconds);
}

static Cell growth(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->growth_bytes);
}

static Cell largest_growth(const Table *table, ItemId item)
{
    return cell_number(block_of(table, item)->largest_growth_bytes);
}

static const Column columns[] = {
    {"block", N_("Block"), CELL_TEXT, COLUMN_NAMES_ROW, name},
    {"count", N_("Passes"), CELL_COUNT, 0, count},
    {"seconds", N_("Elapsed"), CELL_SECONDS, 0, seconds},
    SPREAD_COLUMNS(CELL_SECONDS),
    {"average", N_("Per pass"), CELL_SECONDS, 0, average},
    {"longest", N_("Longest"), CELL_SECONDS, 0, longest},
    {"cpu_seconds", N_("CPU time"), CELL_SECONDS, 0, cpu_seconds},
    {"growth", N_("Memory change"), CELL_BYTES, 0, growth},
    {"largest_growth", N_("Largest rise"), CELL_BYTES, 0, largest_growth},
    {0},
};

static const Column fields[] = {
    {"name", NULL, CELL_TEXT, 0, name},
    {"count", NULL, CELL_COUNT, 0, count},
    {"seconds", NULL, CELL_SECONDS, 0, seconds},
    {"longest_seconds", NULL, CELL_SECONDS, 0, longest},
    {"cpu_seconds", NULL, CELL_SECONDS, 0, cpu_seconds},
    {"growth_bytes", NULL, CELL_BYTES, 0, growth},
    {"largest_growth_bytes", NULL, CELL_BYTES, 0, largest_growth},
    {0},
};

static void add_process(Spreader *spreader, const Query *query, guint position, gconstpointer rows)
{
    const Process *process = query_process(query, position);

    for (guint i = 0; i < process->blocks->len; i++) {
        const BlockTally *tally = &g_array_index(process->blocks, BlockTally, i);
        if (filter_keeps_tally(query->filter, process, tally->time))
            spreader_add(spreader, id_map_get(rows, GPOINTER_TO_SIZE(tally->name)), tally->seconds);
    }
}

Table *blocks_table_new(const Query *query)
{
    static const TableKind kind = {.name = "blocks", .columns = columns, .fields = fields};
    const GArray *blocks = query_blocks(query);

    g_autoptr(IdMap) rows = id_map_new();
    for (guint i = 0; i < blocks->len; i++)
        id_map_set(rows, GPOINTER_TO_SIZE(g_array_index(blocks, BlockTally, i).name), i);
    return table_new_over_ranks(&kind, query, NULL, table_items_up_to(blocks->len),
                                spread_processes(query, blocks->len, add_process, rows));
}
