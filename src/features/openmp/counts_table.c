#include "features/openmp/counts_table.h"

#include "features/openmp/trigger_totals.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

/* NULL for a row of totals. */
static const ThreadCount *thread_of(const Table *table, ItemId item)
{
    const GArray *counts = query_trigger_totals(table->query)->counts;
    return item < counts->len ? &g_array_index(counts, ThreadCount, item) : NULL;
}

static const CountTally *count_of(const Table *table, ItemId item)
{
    const TriggerTotals *totals = query_trigger_totals(table->query);
    if (thread_of(table, item) != NULL)
        return &thread_of(table, item)->sum;
    return &g_array_index(totals->totals, CountTally, item - totals->counts->len);
}

static Cell process(const Table *table, ItemId item)
{
    const ThreadCount *thread = thread_of(table, item);
    if (thread == NULL)
        return cell_text(_("All threads"));
    return cell_text(profile_process(table->query->profile, thread->process)->label);
}

static Cell thread(const Table *table, ItemId item)
{
    return cell_number(thread_of(table, item) != NULL ? (double)count_of(table, item)->tid : NAN);
}

static Cell event(const Table *table, ItemId item)
{
    return cell_text(count_of(table, item)->event);
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number(count_of(table, item)->is_time ? count_of(table, item)->value : NAN);
}

static Cell count(const Table *table, ItemId item)
{
    return cell_number(count_of(table, item)->is_time ? NAN : count_of(table, item)->value);
}

static Cell share(const Table *table, ItemId item)
{
    const GArray *totals = query_trigger_totals(table->query)->totals;

    for (guint i = 0; i < totals->len; i++) {
        const CountTally *total = &g_array_index(totals, CountTally, i);
        if (total->event == count_of(table, item)->event && total->value > 0)
            return cell_number(count_of(table, item)->value / total->value);
    }
    return cell_number(NAN);
}

static const Column columns[] = {
    {"process", N_("Process"), CELL_TEXT, COLUMN_NAMES_ROW, process},
    {"tid", N_("Thread"), CELL_IDENTIFIER, 0, thread},
    {"event", N_("Event"), CELL_TEXT, 0, event},
    {"seconds", N_("CPU time"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, seconds},
    {"count", N_("Count"), CELL_COUNT, COLUMN_HIDES_IF_EMPTY, count},
    {"share", N_("Share"), CELL_SHARE, COLUMN_HAS_BAR, share},
    {0},
};

Table *counts_table_new(const Query *query)
{
    static const TableKind kind = {.name = "counts", .columns = columns};
    const TriggerTotals *totals = query_trigger_totals(query);
    return table_new(&kind, query, NULL,
                     table_items_up_to(totals->counts->len + totals->totals->len));
}
