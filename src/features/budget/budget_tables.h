/* The budget by kind, and by rank or thread. */
#pragma once

#include "features/budget/budget.h"

/* Its items are BudgetKinds. NULL for a run without a budget. */
Table *budget_list_new(const Query *query);

/* Their items index the query's parts. */
Table *budget_ranks_table_new(const Query *query);
Table *budget_threads_table_new(const Query *query);
