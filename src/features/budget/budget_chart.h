/* The budget as a bar, and below it one for each rank or working thread. */
#pragma once

#include "features/budget/budget.h"

/* Its items index `parts`, which are the query's ranks or threads. */
Chart *budget_chart_new_with_parts(const Query *query, const GArray *parts, double *height);
