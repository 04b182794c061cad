/* Cost by routine, line, source file or module. A row's function is the hottest in its group. */
#pragma once

#include "analysis/groups.h"
#include "tables/table.h"

Table *groups_table_new(const Analysis *analysis, GroupKind grouping);
