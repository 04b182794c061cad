/* Memory, or any other metric, against time for every process. Its items are process indexes. */
#pragma once

#include "charts/chart.h"

Chart *memory_plot_new(const Analysis *analysis, Metric metric);

void memory_plot_set_metric(Chart *chart, Metric metric);

/* Adds a curve for the sum over all processes. */
void memory_plot_show_sum(Chart *chart, gboolean shows);
