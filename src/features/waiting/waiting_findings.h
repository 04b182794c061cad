/* The waits that take a good part of the budget: in MPI, for locks, for the world, for a CPU. */
#pragma once

#include "query/query.h"

void waiting_add_findings(const Query *query, GArray *findings);
