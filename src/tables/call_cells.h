/* The cell of a column of calls, in a table that may be of samples instead. */
#pragma once

#include "tables/cells.h"

#include <math.h>

static inline Cell cell_calls(const Table *table, Cost self)
{
    return cell_number(analysis_is_traced(table->analysis) ? (double)self.hits : NAN);
}
