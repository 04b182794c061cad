/* Memory, or any other gauge, against time for every process. Its items are process indexes. */
#pragma once

#include "present/charts/chart.h"

Chart *memory_plot_new(const Query *query, Gauge gauge);

void memory_plot_set_gauge(Chart *chart, Gauge gauge);

/* Adds a curve for the sum over all processes. */
void memory_plot_show_sum(Chart *chart, gboolean shows);
