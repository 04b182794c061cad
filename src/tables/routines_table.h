/* Cost by routine. Its items are FunctionIds. */
#pragma once

#include "tables/table.h"

Table *routines_table_new(const Analysis *analysis);
