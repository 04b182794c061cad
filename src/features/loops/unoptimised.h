/* The one finding for all the hot loops that were compiled without optimisation. */
#pragma once

#include "present/finding.h"

void unoptimised_add_finding(const Query *query, GArray *findings);
