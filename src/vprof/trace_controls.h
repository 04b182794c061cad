/* The controls of a trace's displays. They also keep each page in step with the shared scene. */
#pragma once

#include "vprof/page.h"

/* For a display that has no controls of its own. */
void trace_controls_add(VprofPage *page, const ViewOptions *options);

void trace_controls_add_spacetime(VprofPage *page, const ViewOptions *options);
void trace_controls_add_gantt(VprofPage *page, const ViewOptions *options);
void trace_controls_add_matrix(VprofPage *page, const ViewOptions *options);
void trace_controls_add_traffic(VprofPage *page, const ViewOptions *options);
void trace_controls_add_queues(VprofPage *page, const ViewOptions *options);
