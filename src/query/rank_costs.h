/* Sums the samples of one rank at a time, by the item that each stack belongs to. */
#pragma once

#include "query/call_tree.h"
#include "query/spread.h"

/* Is asked only about shown stacks that have a cost. May give NO_ID. */
typedef guint32 (*ItemOfStack)(const Query *query, StackId stack, gconstpointer data);

/* What is summed, and into what. */
typedef struct {
    guint item_count;
    ItemOfStack item_of;
    gconstpointer data;

    /* Unless NULL, each item includes its children, which come later. */
    const guint32 *parent_of_item;

} ItemMap;

/* `items` are those with any cost, and `weights` is by item. */
typedef struct {
    RankGroup group;
    const guint32 *items;
    guint count;
    const guint64 *weights;
} RankCosts;

typedef void (*RankVisitor)(const RankCosts *rank, gpointer data);

void rank_costs_visit(const Query *query, const ItemMap *map, RankVisitor visit, gpointer data);

/* These give spreads in the metric's unit, or NULL with fewer than two ranks. */
Spread *rank_costs_spread(const Query *query, const ItemMap *map);

/* By row, where a row is the sum of the totals of some nodes of the top-down tree. `row_of_node`
 * has NO_ID for the other nodes; if it is NULL, each node is a row. */
Spread *rank_costs_spread_totals(const Query *query, const guint32 *row_of_node, guint row_count);
