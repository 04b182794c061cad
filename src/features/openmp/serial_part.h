/* The work that one thread does alone, outside every parallel region. */
#pragma once

#include "query/query.h"

void serial_part_add_finding(const Query *query, GArray *findings);
