/* How far the heap's estimates can be from the truth. */
#pragma once

#include "query/cost.h"
#include "query/query.h"

/* The true bytes are within so many of the estimate, 19 times in 20. */
double heap_error_of_variance(double variance);

/* For a query of a heap metric: the variance of a part of its total, as if all of the part had come
 * from samples. In bytes squared. */
double heap_variance_of(const Query *query, Cost part);
