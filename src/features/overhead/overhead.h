/* What the collector costs on the program's own threads, as when it records an allocation.
 *
 * The kernel and the time budget count that as the thread's time. So it stays in the samples, but
 * is charged to the call that caused it: our routines are not the program's. */
#pragma once

#include "query/costs.h"

/* By stack of the query: the part of its own cost that is the collector's. */
const Cost *query_overhead_by_stack(const Query *query);

/* As shares of the query's metric: in all, and within a function's self cost. */
double overhead_share(const Query *query);
double overhead_share_in(const Query *query, FunctionId function);
