/* The job's account by program. Its items index the job's commands. */
#pragma once

#include "present/tables/table.h"

Table *commands_table_new(const Query *query);
