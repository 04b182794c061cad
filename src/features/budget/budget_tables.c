#include "features/budget/budget_tables.h"

#include "model/order.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>

/* Less would be printed as 0.0%. */
#define SMALLEST_SHOWN_SHARE 0.0005

static gboolean is_measured(const Table *table, BudgetKind kind)
{
    gboolean needs_waits = kind == BUDGET_LOCK || kind == BUDGET_IO || kind == BUDGET_SLEEP;
    return query_budget(table->query)->seconds[kind] > 0 || !needs_waits ||
           query_has_waits(table->query);
}

static Cell kind_name(const Table *table, ItemId item)
{
    return cell_text(budget_kind_name(item));
}

static Cell kind_seconds(const Table *table, ItemId item)
{
    return cell_number_if(is_measured(table, item), query_budget(table->query)->seconds[item]);
}

static Cell kind_share(const Table *table, ItemId item)
{
    return cell_number_if(is_measured(table, item), budget_share(query_budget(table->query), item));
}

Table *budget_list_new(const Query *query)
{
    static const Column fields[] = {
        {"kind", NULL, CELL_WORD, 0, kind_name},
        {"seconds", NULL, CELL_SECONDS, 0, kind_seconds},
        {"share", NULL, CELL_SHARE, 0, kind_share},
        {0},
    };
    static const TableKind kind = {"budget", .fields = fields};

    if (!query_has_budget(query) || query_budget(query)->total <= 0)
        return NULL;
    return table_new(&kind, query, NULL, table_items_up_to(BUDGET_KIND_COUNT));
}

static const BudgetPart *part_of(const Table *table, ItemId item)
{
    return budget_part(table->source, item);
}

static const Process *process_of(const Table *table, ItemId item)
{
    return profile_process(table->query->profile, part_of(table, item)->process);
}

static Cell rank(const Table *table, ItemId item)
{
    return cell_of_rank(process_of(table, item));
}

static Cell host(const Table *table, ItemId item)
{
    return cell_text(process_of(table, item)->key.host);
}

static Cell pid(const Table *table, ItemId item)
{
    return cell_of_pid(process_of(table, item));
}

static Cell tid(const Table *table, ItemId item)
{
    return cell_number(part_of(table, item)->thread->tid);
}

static Cell thread_name(const Table *table, ItemId item)
{
    const char *name = part_of(table, item)->thread->name;
    return cell_text(*name != '\0' ? name : process_name(process_of(table, item)));
}

static Cell total(const Table *table, ItemId item)
{
    return cell_number(part_of(table, item)->budget.total);
}

static Cell idle(const Table *table, ItemId item)
{
    double seconds = part_of(table, item)->budget.idle;
    return cell_number_if(seconds > 0, seconds);
}

static Cell seconds_of(const Table *table, ItemId item, BudgetKind kind)
{
    double seconds = part_of(table, item)->budget.seconds[kind];
    return cell_number_if(seconds > 0 && budget_share(query_budget(table->query), kind) >=
                                             SMALLEST_SHOWN_SHARE,
                          seconds);
}

#define DEFINE_CELL(name, kind)                                                                    \
    static Cell name##_seconds(const Table *table, ItemId item)                                    \
    {                                                                                              \
        return seconds_of(table, item, kind);                                                      \
    }

DEFINE_CELL(compute, BUDGET_COMPUTE)
DEFINE_CELL(system, BUDGET_SYSTEM)
DEFINE_CELL(mpi, BUDGET_MPI)
DEFINE_CELL(openmp, BUDGET_OPENMP)
DEFINE_CELL(lock, BUDGET_LOCK)
DEFINE_CELL(io, BUDGET_IO)
DEFINE_CELL(sleep, BUDGET_SLEEP)
DEFINE_CELL(ready, BUDGET_READY)
DEFINE_CELL(unknown, BUDGET_UNKNOWN)

/* clang-format off */
#define TIME_COLUMN(name, title) {#name, title, CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, name##_seconds}
#define TIME_COLUMNS                                                                               \
    {"seconds", N_("Time"), CELL_SECONDS, 0, total},                                               \
    TIME_COLUMN(compute, N_("Computing")),                                                         \
    TIME_COLUMN(system, N_("System")),                                                             \
    TIME_COLUMN(mpi, N_("MPI")),                                                                   \
    TIME_COLUMN(openmp, N_("OpenMP")),                                                             \
    TIME_COLUMN(lock, N_("Locks")),                                                                \
    TIME_COLUMN(io, N_("I/O")),                                                                    \
    TIME_COLUMN(sleep, N_("Sleep")),                                                               \
    TIME_COLUMN(ready, N_("No free CPU")),                                                         \
    TIME_COLUMN(unknown, N_("Unknown")),                                                           \
    {"idle", N_("Idle, left out"), CELL_SECONDS, COLUMN_HIDES_IF_EMPTY, idle}
/* clang-format on */

Table *budget_ranks_table_new(const Query *query)
{
    static const Column columns[] = {
        {"rank", N_("Rank"), CELL_IDENTIFIER, 0, rank},
        {"host", N_("Host"), CELL_TEXT, COLUMN_NAMES_ROW, host},
        TIME_COLUMNS,
        {0},
    };
    static const TableKind kind = {"budget-ranks", columns};

    const GArray *ranks = query_budget_ranks(query);
    return table_new(&kind, query, (gpointer)ranks, table_items_up_to(ranks->len));
}

static int compare_idle_last(gconstpointer first, gconstpointer second, gpointer threads)
{
    return ORDER_ASCENDING(budget_part(threads, *(const ItemId *)first)->thread->is_idle,
                           budget_part(threads, *(const ItemId *)second)->thread->is_idle);
}

Table *budget_threads_table_new(const Query *query)
{
    static const Column columns[] = {
        {"rank", N_("Rank"), CELL_IDENTIFIER, COLUMN_HIDES_IF_EMPTY, rank},
        {"pid", N_("Pid"), CELL_IDENTIFIER, 0, pid},
        {"thread", N_("Thread"), CELL_IDENTIFIER, 0, tid},
        {"name", N_("Name"), CELL_TEXT, COLUMN_NAMES_ROW, thread_name},
        TIME_COLUMNS,
        {0},
    };
    static const TableKind kind = {"budget-threads", columns};

    const GArray *threads = query_budget_threads(query);
    GArray *items = table_items_up_to(threads->len);
    g_array_sort_with_data(items, compare_idle_last, (gpointer)threads);
    return table_new(&kind, query, (gpointer)threads, items);
}
