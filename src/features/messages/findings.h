/* What a message trace says of a run: who waited for whom, where, and for how long. */
#pragma once

#include "present/finding.h"

void trace_findings_add(const Query *query, GArray *findings);
