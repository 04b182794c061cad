#include "features/memory/processes_table.h"

#include "features/memory/leaks.h"
#include "features/memory/outliers.h"
#include "features/memory/process_tree.h"
#include "model/usage.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const Process *process_of(const Table *table, ItemId item)
{
    return profile_process(table->query->profile, item);
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    return query_process_colours(table->query)[item];
}

static guint depth_of(const Table *table, ItemId item)
{
    return ((const ProcessTree *)table->source)->depths[item];
}

static Cell label(const Table *table, ItemId item)
{
    return cell_text(process_of(table, item)->label);
}

static Cell host(const Table *table, ItemId item)
{
    gboolean matters = table->query->profile->host_count > 1;
    return cell_text(matters ? process_of(table, item)->key.host : NULL);
}

static Cell elapsed(const Table *table, ItemId item)
{
    return cell_number(usage_of(process_of(table, item)).elapsed_seconds);
}

static Cell user_time(const Table *table, ItemId item)
{
    return cell_number(usage_of(process_of(table, item)).user_seconds);
}

static Cell system_time(const Table *table, ItemId item)
{
    return cell_number(usage_of(process_of(table, item)).system_seconds);
}

static Cell collector_time(const Table *table, ItemId item)
{
    double seconds = process_of(table, item)->collector_seconds;
    return cell_number_if(seconds > 0, seconds);
}

static Cell peak(const Table *table, ItemId item)
{
    return cell_number(round(usage_of(process_of(table, item)).peak_resident_bytes));
}

static Cell growth(const Table *table, ItemId item)
{
    double rate = leak_rate_of(table->query, item);
    return cell_number(rate > 0 ? rate : NAN);
}

static Cell exit_status(const Table *table, ItemId item)
{
    int status = process_of(table, item)->exit_status;
    return cell_number(status != UNKNOWN_EXIT_STATUS ? (double)status : NAN);
}

static Cell remark(const Table *table, ItemId item)
{
    const Process *process = process_of(table, item);
    if (process->fatal_signal != 0)
        return cell_text(g_strsignal(process->fatal_signal));
    return cell_text(process->is_complete ? NULL : _("incomplete"));
}

static const Column columns[] = {
    {"process", N_("Process"), CELL_TEXT, COLUMN_NAMES_ROW, label},
    {"host", N_("Host"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, host},
    {"elapsed", N_("Elapsed"), CELL_SECONDS, 0, elapsed},
    {"user", N_("User"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, user_time},
    {"system", N_("System"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, system_time},
    {"peak_rss", N_("Peak memory"), CELL_BYTES, COLUMN_HIDES_IF_EMPTY, peak},
    {"leak", N_("Leak"), CELL_BYTES_PER_SECOND, COLUMN_HIDES_IF_EMPTY, growth},
    {"exit_status", N_("Exit"), CELL_IDENTIFIER, COLUMN_HIDES_IF_EMPTY, exit_status},
    {"remark", N_("Remark"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, remark},
    {0},
};

static Cell any_host(const Table *table, ItemId item)
{
    return cell_text(process_of(table, item)->key.host);
}

static Cell pid(const Table *table, ItemId item)
{
    return cell_of_pid(process_of(table, item));
}

static Cell parent_pid(const Table *table, ItemId item)
{
    return cell_number_if(process_of(table, item)->parent_pid != 0,
                          process_of(table, item)->parent_pid);
}

static Cell rank(const Table *table, ItemId item)
{
    return cell_of_rank(process_of(table, item));
}

static Cell command(const Table *table, ItemId item)
{
    return cell_text(process_of(table, item)->command);
}

static Cell is_complete(const Table *table, ItemId item)
{
    return cell_number(process_of(table, item)->is_complete);
}

static Cell fatal_signal(const Table *table, ItemId item)
{
    int number = process_of(table, item)->fatal_signal;
    return cell_number_if(number > 0, number);
}

static const Column fields[] = {
    {"host", NULL, CELL_TEXT, 0, any_host},
    {"pid", NULL, CELL_IDENTIFIER, 0, pid},
    {"parent_pid", NULL, CELL_IDENTIFIER, 0, parent_pid},
    {"rank", NULL, CELL_IDENTIFIER, 0, rank},
    {"command", NULL, CELL_TEXT, 0, command},
    {"complete", NULL, CELL_FLAG, 0, is_complete},
    {"exit_status", NULL, CELL_IDENTIFIER, 0, exit_status},
    {"signal", NULL, CELL_IDENTIFIER, 0, fatal_signal},
    {"elapsed_seconds", NULL, CELL_SECONDS, 0, elapsed},
    {"user_seconds", NULL, CELL_SECONDS, 0, user_time},
    {"system_seconds", NULL, CELL_SECONDS, 0, system_time},
    {"collector_seconds", NULL, CELL_SECONDS, 0, collector_time},
    {"peak_rss_bytes", NULL, CELL_BYTES, 0, peak},
    {0},
};

Table *processes_list_new(const Query *query)
{
    static const TableKind kind = {"processes", .fields = fields};
    return table_new(&kind, query, NULL, g_array_copy(query->processes));
}

Table *processes_table_new(const Query *query)
{
    static const TableKind kind = {"processes", columns, .colour = colour_of, .depth = depth_of,
                                   .free_source = (GDestroyNotify)process_tree_free};

    ProcessTree *process_tree = process_tree_new(query);
    return table_new(&kind, query, process_tree, g_array_copy(process_tree->order));
}
