/* A heat map of routines by rank, under each rank's totals of computing and of MPI. Its items are
 * the rows of the query's Ranks. */
#pragma once

#include "present/charts/chart.h"

Chart *rank_map_new(const Query *query);
double rank_map_natural_height(const Query *query);
