/* The blocks that the program has bracketed by name, summed over what the filter keeps. */
#pragma once

#include "query/query.h"

/* A BlockTally for each name, the longest in all first. */
const GArray *query_blocks(const Query *query);
