/* The flame graph: each call is a box as wide as its cost, on top of its caller.
 * Its items are FunctionIds, so that all calls of the selected routine stand out. */
#pragma once

#include "charts/chart.h"

/* Inverted, the lowest row holds the routines that did the work, with their callers on top. */
Chart *flame_new(const Analysis *analysis, gboolean is_inverted);

/* Coloured by how each call path has changed since the baseline. The analysis must have compared.
 */
Chart *flame_new_differential(const Analysis *analysis);
