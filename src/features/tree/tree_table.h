/* The call tree as rows that open and close. Its items are NodeIds. */
#pragma once

#include "present/tables/table.h"

typedef enum {
    TREE_TOP_DOWN,
    TREE_BOTTOM_UP,
} TreeDirection;

#define TREE_USUAL_OPEN_SHARE 0.15

/* Starts out open along the hot path, and at every node with at least `open_share` of the cost. */
Table *tree_table_new(const Query *query, TreeDirection direction, double open_share);

/* From the top down it begins at the routine that the filter keeps within, if there is one. */
Table *tree_table_new_focused(const Query *query, TreeDirection direction);

/* The last node of the hot path; NO_ID in an empty tree. */
ItemId tree_table_hottest(const Table *table);
