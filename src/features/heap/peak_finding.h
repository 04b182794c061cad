/* Who holds the memory of the largest process, at its peak. */
#pragma once

#include "query/query.h"

void peak_add_finding(const Query *query, GArray *findings);
