/* The owners of the heap, the largest first. Its items are their indexes. */
#pragma once

#include "present/tables/table.h"

/* At that time since the run started or, with NAN, at each process's peak. */
Table *owners_table_new(const Query *query, double time);
