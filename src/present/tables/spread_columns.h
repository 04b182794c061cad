/* The columns that a table gains with several ranks: the mean, the least and the most of the sum
 * that stands before them. */
#pragma once

#include "present/tables/table.h"
#include "query/rank_costs.h"

#include <glib/gi18n.h>
#include <math.h>

/* For a row that is no sum over ranks. */
#define SPREAD_NONE ((Spread){NAN, NAN, NAN})

/* The ItemOfStack of a table of routines. */
guint32 spread_function_of_stack(const Query *query, StackId stack, gconstpointer unused);

/* For code, where most rows have no cost: these stay empty. */
Spread *spread_sparse_rows(const Query *query, const ItemMap *map);

Cell spread_mean(const Table *table, ItemId item);
Cell spread_least(const Table *table, ItemId item);
Cell spread_most(const Table *table, ItemId item);

#define SPREAD_FLAGS (COLUMN_HIDES_IF_EMPTY | COLUMN_IS_OVER_RANKS)

/* clang-format off */
#define SPREAD_COLUMNS(kind) \
    {"rank_mean", N_("Rank mean"), kind, SPREAD_FLAGS, spread_mean}, \
    {"rank_min", N_("Min"), kind, SPREAD_FLAGS, spread_least}, \
    {"rank_max", N_("Max"), kind, SPREAD_FLAGS, spread_most}
/* clang-format on */
