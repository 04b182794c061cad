/* Names the routine behind a growth. Each gives a sentence, or NULL if no routine stands out. */
#pragma once

#include "query/query.h"

/* Of the query's metric. */
char *cause_of_cost(const Query *query);

/* Likewise, but the routine may also have become cheaper. */
char *cause_of_change(const Query *query);

/* Waits count, except those for a CPU, and go to the user's routine that made them. */
char *cause_of_elapsed_time(const Query *query);

char *cause_of_memory(const Query *query);
