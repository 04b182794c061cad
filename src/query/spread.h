/* The mean, the least and the most of an amount over the ranks, for each of many items. One rank is
 * summed at a time, so memory does not grow with their number. */
#pragma once

#include "query/flat.h"

/* A rank with its children, as positions among the query's processes. */
typedef struct {
    int rank;
    guint first;
    guint end;
} RankGroup;

/* Steps from an all-zero group through the ranks, in rising order. A launcher is in none, and a
 * rank whose samples are lost is left out. */
gboolean rank_group_next(const Query *query, RankGroup *group);
guint rank_group_count(const Query *query);

/* A rank that has nothing of an item counts as 0. */
typedef struct {
    double mean;
    double least;
    double most;
} Spread;

typedef struct Spreader Spreader;

Spreader *spreader_new(guint item_count);

/* To the current rank. */
void spreader_add(Spreader *spreader, guint32 item, double amount);
void spreader_end_rank(Spreader *spreader);

/* Frees the spreader, and returns a Spread for each item. */
Spread *spreader_finish(Spreader *spreader);

/* Calls spreader_add() for what one process has. */
typedef void (*ProcessAmounts)(Spreader *spreader, const Query *query, guint position,
                               gconstpointer data);

/* By item. NULL with fewer than two ranks. */
Spread *spread_processes(const Query *query, guint item_count, ProcessAmounts add_process,
                         gconstpointer data);
