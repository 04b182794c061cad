/* Sums one rank's costs at a time, in memory that does not grow with the number of ranks. */
#pragma once

#include "analysis/analysis.h"

/* What is summed, and into what. */
typedef struct {
    const Costs *costs;
    EventId event;
    guint item_count;
    const guint32 *item_of_stack; /* By shown stack; NO_ID for none. */
    const guint32
        *parent_of_item; /* Unless NULL, each item includes its children, which come later. */
} ItemMap;

/* `items` are those with any cost, and `weights` is by item. `processes` are the rank's, as
 * positions in the analysis. */
typedef struct {
    int rank;
    guint first_process;
    guint process_count;
    const GArray *items;
    const guint64 *weights;
} RankCosts;

typedef void (*RankVisitor)(const RankCosts *rank, gpointer data);

/* In rising order. A rank's children count with it, and the launcher not at all. */
void rank_costs_visit(const Analysis *analysis, const ItemMap *map, RankVisitor visit,
                      gpointer data);

guint rank_costs_count_ranks(const Analysis *analysis);

/* Over the ranks, in the event's unit. */
typedef struct {
    double mean;
    double least;
    double most;
} Spread;

/* By item. NULL with fewer than two ranks. */
Spread *rank_costs_spread(const Analysis *analysis, const ItemMap *map);
