/* Picks the processes that get a colour and a name of their own where there are too many. */
#pragma once

#include "analysis/analysis.h"

/* By process index. Those that leak come first, then those whose peak memory is least usual. */
ColourIndex *outliers_colour_processes(const Analysis *analysis);
