/* A bar for each lane, coloured by its state over time. The calls of the picked site stand out. */
#pragma once

#include "features/messages/charts/trace_chart.h"

/* With `region_colours`, which are by site, busy time has the colour of its region, and all calls
 * that of waiting. */
void state_bars_draw(const TraceChart *trace_chart, Canvas *canvas, double thickest,
                     const ColourIndex *region_colours, TraceSiteId picked);
