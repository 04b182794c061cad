/* The tables of the profile's study. */
#pragma once

#include "present/tables/table.h"

/* The items of these two are the study's points. */
Table *scaling_points_table_new(const Query *query);
Table *scaling_losses_table_new(const Query *query);

Table *scaling_routines_table_new(const Query *query);
Table *scaling_regions_table_new(const Query *query);

/* For the JSON, with a row for each run. NULL without a study. */
Table *scaling_list_new(const Query *query);

/* The function of the shown run that has this name, or NO_ID. */
FunctionId scaling_find_function(const Query *query, const char *name);
