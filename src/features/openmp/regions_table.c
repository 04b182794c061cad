#include "features/openmp/regions_table.h"

#include "present/tables/cells.h"
#include "present/tables/spread_columns.h"

#include <glib/gi18n.h>
#include <math.h>

static const Region *region_of(const Table *table, ItemId item)
{
    return query_region(table->query, region_item_index(item));
}

static guint depth_of(const Table *table, ItemId item)
{
    return region_item_thread(item) != NO_ID;
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return region_of(table, item)->function;
}

/* A region's own row has the mean of its threads. */
static RegionThread times_of(const Table *table, ItemId item)
{
    const Region *region = region_of(table, item);
    if (region_item_thread(item) != NO_ID)
        return *region_thread(region, region_item_thread(item));

    RegionThread mean = {0};
    for (guint number = 0; number < region->threads->len; number++) {
        mean.work_seconds += region_thread(region, number)->work_seconds / region->threads->len;
        mean.wait_seconds += region_thread(region, number)->wait_seconds / region->threads->len;
    }
    return mean;
}

static Cell name(const Table *table, ItemId item)
{
    const GPtrArray *thread_names = table->source;
    guint32 thread = region_item_thread(item);
    return cell_text(thread != NO_ID ? thread_names->pdata[thread] : region_of(table, item)->name);
}

static Cell of_region(ItemId item, double number)
{
    return cell_number(region_item_thread(item) == NO_ID ? number : NAN);
}

static Cell entries(const Table *table, ItemId item)
{
    return of_region(item, region_of(table, item)->entries);
}

static Cell elapsed(const Table *table, ItemId item)
{
    return of_region(item, region_of(table, item)->seconds);
}

static Cell imbalance(const Table *table, ItemId item)
{
    return of_region(item, region_of(table, item)->imbalance_seconds);
}

static Cell work(const Table *table, ItemId item)
{
    return cell_number(times_of(table, item).work_seconds);
}

static Cell waiting(const Table *table, ItemId item)
{
    return cell_number(times_of(table, item).wait_seconds);
}

static Cell work_share(const Table *table, ItemId item)
{
    RegionThread times = times_of(table, item);
    double whole = times.work_seconds + times.wait_seconds;
    return cell_number(whole > 0 ? times.work_seconds / whole : NAN);
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    return COLOUR_WORKING;
}

static const Column columns[] = {
    {"region", N_("Region and its threads"), CELL_TEXT, COLUMN_NAMES_ROW, name},
    {"entries", N_("Entries"), CELL_COUNT, 0, entries},
    {"elapsed", N_("Elapsed"), CELL_SECONDS, 0, elapsed},
    SPREAD_COLUMNS(CELL_SECONDS),
    {"work", N_("Work"), CELL_SECONDS, 0, work},
    {"wait", N_("Wait"), CELL_SECONDS, 0, waiting},
    {"work_share", N_("Working %"), CELL_SHARE, COLUMN_HAS_BAR, work_share},
    {"imbalance", N_("Lost to imbalance"), CELL_SECONDS, 0, imbalance},
    {0},
};

static void add_process(Spreader *spreader, const Query *query, guint position,
                        gconstpointer unused)
{
    for (guint i = 0; i < query_regions(query)->len; i++)
        spreader_add(
            spreader, i,
            region_seconds_in(query_region(query, i), query_process_index(query, position)));
}

/* By item; a thread's row has none. */
static Spread *spread_elapsed(const Query *query)
{
    guint count = query_regions(query)->len;
    g_autofree Spread *by_region = spread_processes(query, count, add_process, NULL);
    if (by_region == NULL)
        return NULL;

    Spread *spreads = g_new(Spread, region_item(count, NO_ID));
    for (ItemId item = 0; item < region_item(count, NO_ID); item++)
        spreads[item] =
            region_item_thread(item) == NO_ID ? by_region[region_item_index(item)] : SPREAD_NONE;
    return spreads;
}

Table *regions_table_new(const Query *query)
{
    static const TableKind kind = {.name = "regions",
                                   .columns = columns,
                                   .function = function_of,
                                   .colour = colour_of,
                                   .depth = depth_of,
                                   .free_source = (GDestroyNotify)g_ptr_array_unref};
    GPtrArray *thread_names = g_ptr_array_new_with_free_func(g_free);
    GArray *items = g_array_new(FALSE, FALSE, sizeof(ItemId));

    for (guint i = 0; i < query_regions(query)->len; i++) {
        g_array_append_vals(items, &(ItemId){region_item(i, NO_ID)}, 1);
        for (guint number = 0; number < query_region(query, i)->threads->len; number++) {
            g_array_append_vals(items, &(ItemId){region_item(i, number)}, 1);
            if (number == thread_names->len)
                g_ptr_array_add(thread_names, g_strdup_printf(_("thread %u"), number));
        }
    }
    return table_new_over_ranks(&kind, query, thread_names, items, spread_elapsed(query));
}
