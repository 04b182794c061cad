/* A heat map of routines by rank, under each rank's totals of computing and of MPI. Its items are
 * the rows of the analysis's Ranks. */
#pragma once

#include "charts/chart.h"

Chart *rank_map_new(const Analysis *analysis);
double rank_map_natural_height(const Analysis *analysis);
