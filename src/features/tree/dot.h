/* The call graph in graphviz's DOT language. */
#pragma once

#include "query/palette.h"

/* `threshold` is the least share that a routine must have. */
void dot_render(const Query *query, double threshold, GString *output);
