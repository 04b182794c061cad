/* Renders a table as CSV: plain numbers in seconds and bytes, the same in every locale. */
#pragma once

#include "present/tables/table.h"

void csv_render(const Table *table, GString *output);
