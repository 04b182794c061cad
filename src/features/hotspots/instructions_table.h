/* The instructions that were hit, hottest first. Its items are FrameIds. */
#pragma once

#include "present/tables/table.h"

Table *instructions_table_new(const Query *query);
