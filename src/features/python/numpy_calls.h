/* Finds Python code that calls numpy so often, on so little data, that the calls cost most. */
#pragma once

#include "query/query.h"

void numpy_calls_add_finding(const Query *query, GArray *findings);
