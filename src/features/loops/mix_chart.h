/* A bar for each of the hottest loops, divided as its instructions are. Its items are the table's.
 */
#pragma once

#include "present/charts/chart.h"

/* NULL if no loop has a cost of its own. */
Chart *mix_chart_new(const Query *query);
double mix_chart_natural_height(const Query *query);
