/* Rows and columns of nothing but zeros, which people need not see. Scripts get them all. */
#pragma once

#include "present/tables/table.h"

void zeros_leave_out(Table *table);
