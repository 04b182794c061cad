/* The JSON's list of regions: what a trigger has measured, and then the parallel regions. */
#pragma once

#include "present/tables/table.h"

Table *regions_list_new(const Query *query);
