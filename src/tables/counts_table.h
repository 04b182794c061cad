/* The exact counts of each thread, and then each event's total. */
#pragma once

#include "tables/table.h"

Table *counts_table_new(const Analysis *analysis);
