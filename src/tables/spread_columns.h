/* The columns that a table gains with several ranks: the mean, the least and the most of its sum.
 * Such a table's source begins with a SpreadSource. */
#pragma once

#include "analysis/rank_costs.h"
#include "tables/table.h"

#include <glib/gi18n.h>

typedef struct {
    Spread *by_item; /* NULL with fewer than two ranks. */
} SpreadSource;

/* Is asked only about stacks that have a cost. May give NO_ID. */
typedef guint32 (*ItemOfStack)(const Analysis *analysis, StackId stack, gconstpointer data);

/* Fills in the map's items by `item_of`. */
Spread *spread_over_ranks(const Analysis *analysis, ItemMap map, ItemOfStack item_of,
                          gconstpointer data);

/* The ItemOfStack of a table of routines, given their top-down tree. */
guint32 spread_function_of_stack(const Analysis *analysis, StackId stack, gconstpointer tree);

/* For a table that has no other source. Takes over the spreads. */
SpreadSource *spread_source_new(Spread *by_item);
void spread_source_free(gpointer source);

Cell spread_mean(const Table *table, ItemId item);
Cell spread_least(const Table *table, ItemId item);
Cell spread_most(const Table *table, ItemId item);

/* clang-format off */
#define SPREAD_COLUMNS(kind) \
    {"rank_mean", N_("Rank mean"), kind, COLUMN_HIDES_IF_EMPTY, spread_mean}, \
    {"rank_min", N_("Min"), kind, COLUMN_HIDES_IF_EMPTY, spread_least}, \
    {"rank_max", N_("Max"), kind, COLUMN_HIDES_IF_EMPTY, spread_most}
/* clang-format on */
