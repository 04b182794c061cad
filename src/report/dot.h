/* The call graph in graphviz's DOT language. */
#pragma once

#include "analysis/analysis.h"

/* `threshold` is the least share that a routine must have. */
void dot_render(const Analysis *analysis, double threshold, GString *output);
