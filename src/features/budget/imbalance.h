/* Finds the thread that the others wait for at barriers. */
#pragma once

#include "features/budget/budget.h"

void imbalance_add_findings(const Query *query, GArray *findings);
