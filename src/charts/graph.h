/* The call graph as boxes and arrows. Its items are FunctionIds. Zooming to the selection shows
 * only what passes through that routine. */
#pragma once

#include "charts/chart.h"

/* `threshold` is the least share that a routine must have. */
Chart *graph_new(const Analysis *analysis, double threshold);

void graph_set_threshold(Chart *chart, double threshold);

/* NO_ID shows the whole run again. */
void graph_set_focus(Chart *chart, FunctionId focus);

double graph_natural_height(const Chart *chart);
