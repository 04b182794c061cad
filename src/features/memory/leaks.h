/* The processes whose memory keeps growing. */
#pragma once

#include "query/query.h"

/* Bytes a second, or 0 if it does not leak. */
double leak_rate_of(const Query *query, guint process_index);

/* The fastest first. */
void leaks_add_findings(const Query *query, GArray *findings);
