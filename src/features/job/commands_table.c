#include "features/job/commands_table.h"

#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"
#include "query/job_account.h"

#include <glib/gi18n.h>

static const CommandAccount *account_of(const Table *table, ItemId item)
{
    return &g_array_index(query_job(table->query)->commands, CommandAccount, item);
}

static Cell name(const Table *table, ItemId item)
{
    return cell_text(account_of(table, item)->name);
}

static Cell process_count(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->process_count);
}

static Cell elapsed(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->elapsed);
}

static Cell user_time(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->counts[GAUGE_USER_TIME]);
}

static Cell system_time(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->counts[GAUGE_SYSTEM_TIME]);
}

static Cell peak(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->peak_bytes);
}

static Cell bytes_read(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->counts[GAUGE_BYTES_READ]);
}

static Cell bytes_written(const Table *table, ItemId item)
{
    return cell_number(account_of(table, item)->counts[GAUGE_BYTES_WRITTEN]);
}

static const Column columns[] = {
    {"command", N_("Command"), CELL_TEXT, COLUMN_NAMES_ROW, name},
    {"processes", N_("Processes"), CELL_COUNT, 0, process_count},
    {"elapsed", N_("Summed life"), CELL_SECONDS, 0, elapsed},
    {"user", N_("User"), CELL_SECONDS, 0, user_time},
    SPREAD_COLUMNS(CELL_SECONDS),
    {"system", N_("System"), CELL_SECONDS, 0, system_time},
    {"peak_rss", N_("Largest peak"), CELL_BYTES, 0, peak},
    {"bytes_read", N_("Read"), CELL_BYTES, 0, bytes_read},
    {"bytes_written", N_("Written"), CELL_BYTES, 0, bytes_written},
    {0},
};

static void add_process(Spreader *spreader, const Query *query, guint position, gconstpointer rows)
{
    const Process *process = query_process(query, position);
    gpointer row = g_hash_table_lookup((GHashTable *)rows, process_name(process));
    spreader_add(spreader, GPOINTER_TO_UINT(row), job_count_of(query, process, GAUGE_USER_TIME));
}

Table *commands_table_new(const Query *query)
{
    static const TableKind kind = {.name = "commands", .columns = columns};
    const GArray *commands = query_job(query)->commands;

    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < commands->len; i++)
        g_hash_table_insert(rows, (gpointer)g_array_index(commands, CommandAccount, i).name,
                            GUINT_TO_POINTER(i));
    return table_new_over_ranks(&kind, query, NULL, table_items_up_to(commands->len),
                                spread_processes(query, commands->len, add_process, rows));
}
