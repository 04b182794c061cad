/* A sample that comes late, or in a long run, stands for several periods, but is still only one
 * look at the program. */
#pragma once

#include "query/query.h"

/* How many hits it takes to make one independent sample: the factor by which the variance of any
 * count of hits is larger than its number would suggest. At least 1. */
double variance_inflation_of(const Query *query);

/* For one routine or moment, which may lie late in the run, where samples weigh most. */
double variance_inflation_at_most(const Query *query);
