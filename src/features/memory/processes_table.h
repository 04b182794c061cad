/* The processes, each under its parent. Its items are their indexes in the profile. */
#pragma once

#include "present/tables/table.h"

Table *processes_table_new(const Query *query);

/* For the JSON, in the order of their ranks. */
Table *processes_list_new(const Query *query);
