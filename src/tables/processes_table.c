#include "tables/processes_table.h"

#include "analysis/family.h"
#include "model/usage.h"
#include "tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const Process *process_of(const Table *table, ItemId item)
{
    return profile_process(table->analysis->profile, item);
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    return table->analysis->process_colours[item];
}

static guint depth_of(const Table *table, ItemId item)
{
    return ((const Family *)table->source)->depths[item];
}

static Cell label(const Table *table, ItemId item)
{
    return cell_text(process_of(table, item)->label);
}

static Cell host(const Table *table, ItemId item)
{
    gboolean matters = table->analysis->profile->host_count > 1;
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

static Cell peak(const Table *table, ItemId item)
{
    return cell_number(usage_of(process_of(table, item)).peak_resident_bytes);
}

static Cell growth(const Table *table, ItemId item)
{
    double rate = table->analysis->growth_rates[item];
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

Table *processes_table_new(const Analysis *analysis)
{
    static const TableKind kind = {.name = "processes",
                                   .columns = columns,
                                   .colour = colour_of,
                                   .depth = depth_of,
                                   .free_source = (GDestroyNotify)family_free};

    Family *family = family_new(analysis);
    return table_new(&kind, analysis, family, g_array_copy(family->order));
}
