#include "features/messages/tables/tables.h"

#include "features/messages/analysis/regions.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const TraceSite *site_of(const Table *table, ItemId item)
{
    return trace_site(table_tally(table)->trace, item);
}

static const TraceSiteTally *sums_of(const Table *table, ItemId item)
{
    return &table_tally(table)->by_site[item];
}

static Cell name(const Table *table, ItemId item)
{
    return cell_text(site_of(table, item)->name);
}

static Cell caller(const Table *table, ItemId item)
{
    return cell_text(site_of(table, item)->caller);
}

static Cell place(const Table *table, ItemId item)
{
    return (Cell){site_of(table, item)->file, site_of(table, item)->line};
}

static Cell count(const Table *table, ItemId item)
{
    return cell_number((double)sums_of(table, item)->count);
}

static Cell entries(const Table *table, ItemId item)
{
    return table_tally(table)->trace->has_sampled_regions ? cell_number(NAN) : count(table, item);
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->seconds);
}

static Cell share(const Table *table, ItemId item)
{
    const double *all = table_tally(table)->seconds.of;
    double whole = all[STATE_BUSY] + all[STATE_OVERHEAD] + all[STATE_IDLE];
    return cell_number(whole > 0 ? CLAMP(sums_of(table, item)->seconds / whole, 0, 1) : 0);
}

static Cell idle(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->idle);
}

static Cell bytes(const Table *table, ItemId item)
{
    return cell_number(sums_of(table, item)->bytes > 0 ? sums_of(table, item)->bytes : NAN);
}

static const Column call_columns[] = {
    {"call", N_("Call"), CELL_TEXT, COLUMN_NAMES_ROW, name},
    {"caller", N_("Made in"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, caller},
    {"source", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, place},
    {"calls", N_("Calls"), CELL_COUNT, 0, count},
    {"seconds", N_("Time"), CELL_SECONDS, 0, seconds},
    {"share", N_("Time %"), CELL_SHARE, COLUMN_HAS_BAR, share},
    {"idle_seconds", N_("Idle"), CELL_SECONDS, 0, idle},
    {"bytes", N_("Data"), CELL_BYTES, COLUMN_HIDES_IF_EMPTY, bytes},
    {0},
};

static const Column region_columns[] = {
    {"region", N_("Region"), CELL_TEXT, COLUMN_NAMES_ROW, name},
    {"source", N_("Line"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, place},
    {"entries", N_("Entries"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, entries},
    {"seconds", N_("Innermost for"), CELL_SECONDS, 0, seconds},
    {"share", N_("Time %"), CELL_SHARE, COLUMN_HAS_BAR, share},
    {0},
};

static FunctionId function_of(const Table *table, ItemId item)
{
    return site_of(table, item)->function;
}

/* The caller's colour would be taken for one of the chart's. */
static ColourIndex colour_of_call(const Table *table, ItemId item)
{
    return COLOUR_OTHER;
}

static ColourIndex colour_of_region(const Table *table, ItemId item)
{
    return ((const TraceRegions *)table->source)->colours[item];
}

Table *trace_calls_table_new(const Query *query)
{
    static const TableKind kind = {"mpi-calls", call_columns, function_of, colour_of_call};
    return table_new(&kind, query, NULL, trace_sites_by_time(query_tally(query), FALSE));
}

Table *trace_regions_table_new(const Query *query)
{
    static const TableKind kind = {"user-regions", region_columns, function_of, colour_of_region,
                                   .free_source = (GDestroyNotify)trace_regions_free};
    TraceRegions *regions = trace_regions_new(query);
    return table_new(&kind, query, regions, g_array_copy(regions->sites));
}
