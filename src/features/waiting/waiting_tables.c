#include "features/waiting/waiting_tables.h"

#include "features/waiting/waiting.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>

/* Not translated, since scripts see it. */
#define UNNAMED_LOCK "[unnamed lock]"

static const WaitSum *sum_of(const Table *table, ItemId item)
{
    return wait_sum_at(table->source, item);
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return sum_of(table, item)->waiter.function;
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    const WaitSum *sum = sum_of(table, item);
    return sum->is_idle ? COLOUR_WAITING : budget_kind_colour(budget_kind_of_reason(sum->reason));
}

static Cell reason(const Table *table, ItemId item)
{
    return cell_text(wait_reason_title(sum_of(table, item)->reason));
}

static Cell name(const Table *table, ItemId item)
{
    const WaitSum *sum = sum_of(table, item);
    return cell_text(sum->name == NULL && sum->reason == WAIT_LOCK ? UNNAMED_LOCK : sum->name);
}

static Cell seconds(const Table *table, ItemId item)
{
    return cell_number_if(!sum_of(table, item)->is_idle, sum_of(table, item)->seconds);
}

static Cell idle_seconds(const Table *table, ItemId item)
{
    return cell_number_if(sum_of(table, item)->is_idle, sum_of(table, item)->seconds);
}

static Cell share(const Table *table, ItemId item)
{
    double total = query_budget(table->query)->total;
    return cell_number_if(total > 0, seconds(table, item).number / total);
}

static Cell threads(const Table *table, ItemId item)
{
    return cell_number_if(sum_of(table, item)->thread_count > 0, sum_of(table, item)->thread_count);
}

static Cell function_name(const Table *table, Site site)
{
    return cell_text(site.function != NO_ID ? code_function(table->query->code, site.function)->name
                                            : NULL);
}

static Cell waiter(const Table *table, ItemId item)
{
    return function_name(table, sum_of(table, item)->waiter);
}

static Cell waiter_source(const Table *table, ItemId item)
{
    return (Cell){sum_of(table, item)->waiter.file, sum_of(table, item)->waiter.line};
}

static Cell holder(const Table *table, ItemId item)
{
    return function_name(table, sum_of(table, item)->holder);
}

static Cell holder_source(const Table *table, ItemId item)
{
    return (Cell){sum_of(table, item)->holder.file, sum_of(table, item)->holder.line};
}

Table *waits_table_new(const Query *query)
{
    static const Column columns[] = {
        {"reason", N_("Reason"), CELL_WORD, COLUMN_NAMES_ROW, reason},
        {"seconds", N_("Time"), CELL_SECONDS, 0, seconds},
        {"share", N_("Of the budget"), CELL_SHARE, COLUMN_HAS_BAR, share},
        {"name", N_("Waits for"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, name},
        {"waiter", N_("Waiter"), CELL_TEXT, 0, waiter},
        {"holder", N_("Holder is in"), CELL_TEXT, COLUMN_HIDES_IF_EMPTY, holder},
        {"source", N_("Source"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, waiter_source},
        {"idle", N_("Idle"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, idle_seconds},
        {"threads", N_("Threads"), CELL_COUNT, 0, threads},
        {0},
    };
    static const TableKind kind = {"waiting", columns, function_of, colour_of};

    GArray *rows = query_waiting(query)->rows;
    return table_new(&kind, query, rows, table_items_up_to(rows->len));
}

Table *locks_table_new(const Query *query)
{
    static const Column columns[] = {
        {"name", N_("Lock"), CELL_TEXT, COLUMN_NAMES_ROW, name},
        {"seconds", N_("Time"), CELL_SECONDS, 0, seconds},
        {"waiter", N_("Waiter"), CELL_TEXT, 0, waiter},
        {"source", N_("Source"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, waiter_source},
        {"holder", N_("Holder is in"), CELL_TEXT, 0, holder},
        {"holder_source", N_("Holder's source"), CELL_SOURCE, COLUMN_HIDES_IF_EMPTY, holder_source},
        {0},
    };
    static const Column fields[] = {
        {"name", NULL, CELL_TEXT, 0, name},
        {"seconds", NULL, CELL_SECONDS, 0, seconds},
        {"waiter", NULL, CELL_TEXT, 0, waiter},
        {"holder", NULL, CELL_TEXT, 0, holder},
        {0},
    };
    static const TableKind kind = {"locks", columns, function_of, colour_of, .fields = fields};

    GArray *locks = query_waiting(query)->locks;
    return table_new(&kind, query, locks, table_items_up_to(locks->len));
}
