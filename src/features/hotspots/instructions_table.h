/* The instructions that were hit, hottest first. Its items are FrameIds. */
#pragma once

#include "present/tables/table.h"

/* With NO_ID it has those of all modules. */
Table *instructions_table_new(const Query *query, ModuleId module);
