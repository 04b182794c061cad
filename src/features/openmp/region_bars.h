/* Each thread's work and wait in the parallel regions, as bars on one time scale. Its items are
 * those of region_item(). */
#pragma once

#include "present/charts/chart.h"

Chart *region_bars_new(const Query *query);

/* What shows the first few regions whole. */
double region_bars_natural_height(const Query *query);
