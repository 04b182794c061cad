/* The call sites or the user's regions that a tally has, longest first. */
#pragma once

#include "features/messages/analysis/tally.h"
#include "query/palette.h"

typedef struct {
    GArray *sites;
    ColourIndex *colours; /* By site. A routine has the one that it has in every other view. */
} TraceRegions;

TraceRegions *trace_regions_new(const Query *query);
void trace_regions_free(TraceRegions *regions);

/* An array of TraceSiteIds. */
GArray *trace_sites_by_time(const Tally *tally, gboolean are_regions);
