/* Says in words how the profile's study scales, and which routine holds it back. */
#pragma once

#include "present/finding.h"

char *scaling_describe(const Query *query);
void scaling_add_findings(const Query *query, GArray *findings);
