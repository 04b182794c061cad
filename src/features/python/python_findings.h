/* Says when a run's time goes to imports, or to interpreting the user's own Python code. */
#pragma once

#include "present/finding.h"

void python_find(const Query *query, GArray *findings);
