/* What a message trace says of a run: who waited for whom, where, and for how long. */
#pragma once

#include "analysis/findings.h"

void trace_findings_add(const Analysis *analysis, GArray *findings);
