/* The processes whose memory keeps growing. */
#pragma once

#include "query/query.h"

/* By process index: bytes a second, or 0 if it does not leak. */
const double *query_growth_rates(const Query *query);

/* The fastest first. */
void leaks_add_findings(const Query *query, GArray *findings);
