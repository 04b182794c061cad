/* Makes calls and transfers of a task's events, whatever of them is missing or out of place. */
#pragma once

#include "import/trace/trace_event.h"

/* The events are in order of time. `start` is when the lane's process started, on their clock. */
void lane_build(Lane *lane, const GArray *events, double start);
