/* The costliest routines of each rank, with computing set apart from MPI. */
#pragma once

#include "query/activity.h"
#include "query/rank_costs.h"

/* A routine's self cost, an MPI call with all that it does, or the rest of an activity. */
typedef struct {
    Activity activity;
    FunctionId function; /* NO_ID for the rest. */
    Spread spread;
    int rank_of_most;
} RankRow;

/* Amounts are in the metric's unit. */
typedef struct {
    int number;
    guint process; /* The index of its first. */
    double amounts[ACTIVITY_COUNT];
} Rank;

typedef struct {
    GArray *ranks;
    GArray *rows;    /* By activity, and then the costliest first. */
    double *amounts; /* By rank, then by row. */
} Ranks;

/* There are at least two, and something was measured on them. */
gboolean query_has_ranks(const Query *query);

/* NULL if it has none. */
const Ranks *query_ranks(const Query *query);

const char *ranks_row_name(const Query *query, guint row);

void ranks_add_finding(const Query *query, GArray *findings);

/* Warns if the ranks cannot have been one job. */
void ranks_check_one_job(Profile *profile, const Query *whole);

static inline const Rank *ranks_rank(const Ranks *ranks, guint position)
{
    return &g_array_index(ranks->ranks, Rank, position);
}

static inline const RankRow *ranks_row(const Ranks *ranks, guint row)
{
    return &g_array_index(ranks->rows, RankRow, row);
}

static inline double ranks_amount(const Ranks *ranks, guint position, guint row)
{
    return ranks->amounts[(gsize)position * ranks->rows->len + row];
}
