/* What the parallel regions have to tell: uneven shares, and too little of the run in them. */
#pragma once

#include "query/query.h"

void regions_add_findings(const Query *query, GArray *findings);
