#include "features/ranks/ranks_table.h"

#include "features/ranks/ranks.h"
#include "present/tables/cells.h"

#include <glib/gi18n.h>
#include <math.h>

static const RankRow *row_of(const Table *table, ItemId item)
{
    return ranks_row(query_ranks(table->query), item);
}

static FunctionId function_of(const Table *table, ItemId item)
{
    return row_of(table, item)->function;
}

static ColourIndex colour_of(const Table *table, ItemId item)
{
    return activity_colour(row_of(table, item)->activity);
}

static Cell routine(const Table *table, ItemId item)
{
    return cell_text(ranks_row_name(table->query, item));
}

static Cell activity(const Table *table, ItemId item)
{
    return cell_text(activity_title(row_of(table, item)->activity));
}

static Cell sum(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->spread.mean * query_ranks(table->query)->ranks->len);
}

static Cell mean(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->spread.mean);
}

static Cell least(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->spread.least);
}

static Cell most(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->spread.most);
}

static Cell rank_of_most(const Table *table, ItemId item)
{
    return cell_number(row_of(table, item)->rank_of_most);
}

static Cell unevenness(const Table *table, ItemId item)
{
    Spread spread = row_of(table, item)->spread;
    return cell_number(spread.mean > 0 ? spread.most / spread.mean : NAN);
}

static const Column routine_columns[] = {
    {"routine", N_("Routine"), CELL_TEXT, COLUMN_NAMES_ROW, routine},
    {"activity", N_("Activity"), CELL_WORD, 0, activity},
    {"sum", N_("Sum"), CELL_AMOUNT, 0, sum},
    {"rank_mean", N_("Rank mean"), CELL_AMOUNT, 0, mean},
    {"rank_min", N_("Min"), CELL_AMOUNT, 0, least},
    {"rank_max", N_("Max"), CELL_AMOUNT, 0, most},
    {"max_rank", N_("On rank"), CELL_IDENTIFIER, 0, rank_of_most},
    {"max_over_mean", N_("Max / mean"), CELL_FACTOR, 0, unevenness},
    {0},
};

Table *rank_routines_table_new(const Query *query)
{
    static const TableKind kind = {.name = "rank-routines",
                                   .columns = routine_columns,
                                   .function = function_of,
                                   .colour = colour_of};
    return table_new(&kind, query, NULL, table_items_up_to(query_ranks(query)->rows->len));
}

static const Rank *rank_of(const Table *table, ItemId item)
{
    return ranks_rank(query_ranks(table->query), item);
}

static Cell host(const Table *table, ItemId item)
{
    return cell_text(
        profile_process(table->query->profile, rank_of(table, item)->process)->key.host);
}

static Cell number(const Table *table, ItemId item)
{
    return cell_number(rank_of(table, item)->number);
}

static Cell computing(const Table *table, ItemId item)
{
    return cell_number(rank_of(table, item)->amounts[ACTIVITY_WORKING]);
}

static Cell in_mpi(const Table *table, ItemId item)
{
    return cell_number(rank_of(table, item)->amounts[ACTIVITY_IN_MPI]);
}

static Cell waiting(const Table *table, ItemId item)
{
    double amount = rank_of(table, item)->amounts[ACTIVITY_WAITING];
    return cell_number(amount > 0 ? amount : NAN);
}

static Cell computing_share(const Table *table, ItemId item)
{
    const double *amounts = rank_of(table, item)->amounts;
    double whole = amounts[ACTIVITY_WORKING] + amounts[ACTIVITY_IN_MPI] + amounts[ACTIVITY_WAITING];
    return cell_number(whole > 0 ? amounts[ACTIVITY_WORKING] / whole : 0);
}

static const Column rank_columns[] = {
    {"rank", N_("Rank"), CELL_IDENTIFIER, 0, number},
    {"host", N_("Host"), CELL_TEXT, COLUMN_NAMES_ROW, host},
    {"computing", N_("Computing"), CELL_AMOUNT, 0, computing},
    {"mpi", N_("In MPI"), CELL_AMOUNT, 0, in_mpi},
    {"waiting", N_("Waiting for threads"), CELL_AMOUNT, COLUMN_HIDES_IF_EMPTY, waiting},
    {"computing_share", N_("Computing %"), CELL_SHARE, COLUMN_HAS_BAR, computing_share},
    {0},
};

Table *ranks_table_new(const Query *query)
{
    static const TableKind kind = {.name = "ranks", .columns = rank_columns};
    return table_new(&kind, query, NULL, table_items_up_to(query_ranks(query)->ranks->len));
}
