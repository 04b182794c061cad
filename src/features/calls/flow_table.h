/* Calls and elapsed time by routine, after Cray's flowview. Its items are FunctionIds. */
#pragma once

#include "present/tables/table.h"

/* NULL without traced calls. */
Table *flow_table_new(const Query *query);
