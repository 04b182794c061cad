/* Calls and elapsed time by routine, after Cray's flowview. Its items are FunctionIds. */
#pragma once

#include "tables/table.h"

Table *flow_table_new(const Analysis *analysis);
