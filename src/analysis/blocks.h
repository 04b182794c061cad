/* The blocks that the program has bracketed by name, summed over what the filter keeps. */
#pragma once

#include "analysis/analysis.h"

/* A BlockTally for each name, the longest in all first. */
GArray *blocks_sum(const Analysis *analysis);
