/* The waits and the locks. Their items index the rows and the locks of query_waiting(). */
#pragma once

#include "present/tables/table.h"

Table *waits_table_new(const Query *query);
Table *locks_table_new(const Query *query);
