/* I/O by file. Its items index the query's files; one more stands for the remainder. */
#pragma once

#include "present/tables/table.h"

Table *files_table_new(const Query *query);

/* For the JSON, without the remainder. */
Table *files_list_new(const Query *query);
