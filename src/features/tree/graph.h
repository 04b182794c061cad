/* The call graph as boxes and arrows. Its items are FunctionIds. */
#pragma once

#include "present/charts/chart.h"

/* `threshold` is the least share that a routine must have. With a `focus`, which may be NO_ID, it
 * shows only what passes through that routine. */
Chart *graph_new(const Query *query, double threshold, FunctionId focus);

/* If all of it would be too small to read, it begins zoomed in on the selected or hottest routine.
 */
void graph_open_legibly(Chart *chart);

double graph_height_at_width(const Chart *chart, double width);

/* Whether its names can be read when all of it is fitted into that size. */
gboolean graph_is_legible_in(const Chart *chart, double width, double height);
