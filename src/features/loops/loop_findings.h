/* The findings about loops. */
#pragma once

#include "present/finding.h"

void loop_findings_add(const Query *query, GArray *findings);
