/* Live bytes against time, stacked by owner, under the curve of resident memory. Its items are
 * owners. */
#pragma once

#include "present/charts/chart.h"

Chart *heap_chart_new(const Query *query);

/* Draws a line at that time, with its label. */
void heap_chart_mark(Chart *chart, double time, gboolean is_peak);

/* The time under the pointer; NAN if that is outside the plot. */
double heap_chart_pointed_time(const Chart *chart);
