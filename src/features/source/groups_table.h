/* Cost by routine, line, source file or module. A row's function is the hottest in its group. */
#pragma once

#include "present/tables/table.h"
#include "query/groups.h"

Table *groups_table_new(const Query *query, GroupKind grouping);
