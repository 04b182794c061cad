/* Where threads waited, why, and for what. */
#pragma once

#include "features/budget/budget.h"
#include "features/waiting/site_shares.h"

/* Waits that have something in common. Sites have NO_ID as their function where none is known. */
typedef struct {
    WaitReason reason;
    gboolean is_idle;
    double seconds;

    const char *name; /* Of what it waited for the longest: a lock, a file or a call. Or NULL. */
    double seconds_for_name;
    Site waiter;
    Site holder;

    guint thread_count; /* Only in the rows. */
    SiteShares *waiters;
    SiteShares *holders;
} WaitSum;

/* Arrays of WaitSums, with the longest first and the idle ones last. */
typedef struct {
    GArray *rows;   /* By reason, name and waiter. */
    GArray *places; /* By reason and waiter. None is idle. */
    GArray *locks;  /* By name or, for one that has none, by waiter. None is idle. */
} Waiting;

const Waiting *query_waiting(const Query *query);

static inline const WaitSum *wait_sum_at(const GArray *sums, guint index)
{
    return &g_array_index(sums, WaitSum, index);
}

/* As "1.24 s (38.0% of the time)", where the whole is the budget's. */
char *waiting_describe_cost(const Query *query, double seconds);
