/* Picks the processes that get a colour and a name of their own where there are too many. */
#pragma once

#include "query/palette.h"

/* By process index. Those that leak come first, then those whose peak memory is least usual. */
const ColourIndex *query_process_colours(const Query *query);
