#include "features/openmp/regions_list.h"

#include "features/openmp/regions.h"
#include "features/openmp/trigger_totals.h"
#include "present/tables/cells.h"

/* The other items are the indexes of regions. */
#define TRIGGER_ITEM NO_ID

static const ThreadCount *count_of(const Table *table, ItemId item)
{
    return &g_array_index((const GArray *)table->source, ThreadCount, item);
}

static Cell pid(const Table *table, ItemId item)
{
    return cell_of_pid(profile_process(table->query->profile, count_of(table, item)->process));
}

static Cell tid(const Table *table, ItemId item)
{
    return cell_number(count_of(table, item)->sum.tid);
}

static Cell event(const Table *table, ItemId item)
{
    return cell_text(count_of(table, item)->sum.event);
}

static Cell value(const Table *table, ItemId item)
{
    return cell_number(count_of(table, item)->sum.value);
}

static const Column count_fields[] = {
    {"pid", NULL, CELL_IDENTIFIER, 0, pid},
    {"tid", NULL, CELL_IDENTIFIER, 0, tid},
    {"event", NULL, CELL_WORD, 0, event},
    {"value", NULL, CELL_COUNT, 0, value},
    {0},
};

static GArray *count_work_and_wait(const Region *region)
{
    GArray *counts = g_array_new(FALSE, FALSE, sizeof(ThreadCount));

    for (guint i = 0; i < region->members->len; i++) {
        const RegionMember *member = &g_array_index(region->members, RegionMember, i);
        ThreadCount both[] = {
            {member->process, {0, member->tid, "work", TRUE, member->work_seconds}},
            {member->process, {0, member->tid, "wait", TRUE, member->wait_seconds}},
        };
        g_array_append_vals(counts, both, G_N_ELEMENTS(both));
    }
    return counts;
}

static Table *list_counts(const Table *table, ItemId item)
{
    static const TableKind kind = {"counts", .free_source = (GDestroyNotify)g_array_unref,
                                   .fields = count_fields};
    const Query *query = table->query;
    GArray *counts = item == TRIGGER_ITEM ? g_array_ref(query_trigger_totals(query)->counts)
                                          : count_work_and_wait(query_region(query, item));
    return table_new(&kind, query, counts, table_items_up_to(counts->len));
}

typedef struct {
    const char *name;
    const char *kind;
    double entries;
    double seconds;
} Row;

static Row row_of(const Table *table, ItemId item)
{
    const Query *query = table->query;
    if (item != TRIGGER_ITEM) {
        const Region *region = query_region(query, item);
        return (Row){region->name, "openmp", region->entries, region->seconds};
    }

    const TriggerTotals *totals = query_trigger_totals(query);
    if (totals->trigger != NULL)
        return (Row){trigger_totals_name(totals), "trigger", totals->entries, totals->seconds};
    return (Row){trigger_totals_name(totals), "run", 1, query->to - query->from};
}

static Cell name(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item).name);
}

static Cell kind_of(const Table *table, ItemId item)
{
    return cell_text(row_of(table, item).kind);
}

static Cell entries(const Table *table, ItemId item)
{
    return cell_number(round(row_of(table, item).entries));
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item).seconds);
}

static const Column fields[] = {
    {"name", NULL, CELL_TEXT, 0, name},        {"kind", NULL, CELL_WORD, 0, kind_of},
    {"entries", NULL, CELL_COUNT, 0, entries}, {"seconds", NULL, CELL_SECONDS, 0, seconds},
    {"counts", NULL, CELL_ROWS, 0, NULL},      {0},
};

Table *regions_list_new(const Query *query)
{
    static const TableKind kind = {"regions", .fields = fields, .inner_rows = list_counts};
    GArray *items = table_items_up_to(query_regions(query)->len);

    if (query_trigger_totals(query) != NULL)
        g_array_prepend_vals(items, &(ItemId){TRIGGER_ITEM}, 1);
    return table_new(&kind, query, NULL, items);
}
