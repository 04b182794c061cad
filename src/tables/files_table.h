/* I/O by file. Its items index the analysis's files; one more stands for the remainder. */
#pragma once

#include "tables/table.h"

Table *files_table_new(const Analysis *analysis);
