/* Warns of runs that do not belong in one study. */
#pragma once

#include "features/feature.h"

/* The Queries of the whole runs, and their RunSummaries, are in the order of `runs`. */
void study_check(const StudiedRuns *runs, const GPtrArray *queries, const GPtrArray *summaries);
