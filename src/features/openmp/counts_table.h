/* The exact counts of each thread, and then each event's total. */
#pragma once

#include "present/tables/table.h"

Table *counts_table_new(const Query *query);
