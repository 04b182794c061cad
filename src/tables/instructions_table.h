/* The instructions that were hit, hottest first. Its items are LocationIds. */
#pragma once

#include "tables/table.h"

Table *instructions_table_new(const Analysis *analysis);
